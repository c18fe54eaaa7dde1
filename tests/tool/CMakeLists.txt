set(from_outside ${GPUPRIM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/compare_test.py $<TARGET_FILE:compare> $<TARGET_FILE:lab>)
add_gpu_test(gpu.compare_tool ${from_outside})
add_test(NAME host.compare_tool COMMAND ${from_outside})

if(GPUPRIM_QUICK_BUILD)
  add_skipped_test(gpu.survey "a quick build leaves it to scripts/lint")
else()
  add_gpu_test(gpu.survey $<TARGET_FILE:survey> --survey --seed 2 --size 300000) # it fails if any result is wrong
endif()
add_test(NAME host.tables_match_figures COMMAND ${GPUPRIM_PYTHON} ${PROJECT_SOURCE_DIR}/bench/tables.py --check)

add_executable(tool_test tool_test.cpp)
target_link_libraries(tool_test PRIVATE test_support bench_algorithms bench_problems)
add_test(NAME host.compare_tool_parts COMMAND tool_test host)
set_tests_properties(host.compare_tool host.compare_tool_parts PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=)
