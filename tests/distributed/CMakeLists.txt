set(run_ranks ${CMAKE_CURRENT_SOURCE_DIR}/run_ranks)

add_executable(ranks_test ranks_test.cu)
target_link_libraries(ranks_test PRIVATE test_support gpuprim::distributed mpi)
foreach(ranks 1 2 3)
  add_gpu_test(gpu.ranks_${ranks} ${run_ranks} ${ranks} $<TARGET_FILE:ranks_test> gpu --test-case-exclude=*exits*)
endforeach()
add_gpu_test(gpu.ranks_one_exits ${run_ranks} 3 $<TARGET_FILE:ranks_test> gpu --test-case=*exits*)
add_gpu_test(gpu.example_across_gpus ${run_ranks} 3 $<TARGET_FILE:across_gpus>)
set_tests_properties(gpu.example_across_gpus PROPERTIES PASS_REGULAR_EXPRESSION "3 ranks: the sum is 13500000, and 600000 squares")
add_gpu_test(large.time_one_rank ${run_ranks} 1 $<TARGET_FILE:time_one_rank>)
set_tests_properties(large.time_one_rank PROPERTIES LABELS large RUN_SERIAL ON)

if(GPUPRIM_TEST_ON_EXECUTOR)
  # In one folder, a file has one language.
  file(CONFIGURE OUTPUT ranks_test.cpp CONTENT "#include \"${CMAKE_CURRENT_SOURCE_DIR}/ranks_test.cu\"\n")
  add_executor_program(ranks_on_executor ${CMAKE_CURRENT_BINARY_DIR}/ranks_test.cpp nccl_on_mpi.cpp)
  target_include_directories(ranks_on_executor SYSTEM PRIVATE ${GPUPRIM_NCCL_INCLUDE_DIR})
  target_link_libraries(ranks_on_executor PRIVATE test_support mpi)
  foreach(ranks 1 3)
    add_test(NAME executor.ranks_${ranks} COMMAND ${run_ranks} ${ranks} $<TARGET_FILE:ranks_on_executor> gpu --small)
    set_tests_properties(executor.ranks_${ranks} PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0) # MPI's own
  endforeach()
endif()
