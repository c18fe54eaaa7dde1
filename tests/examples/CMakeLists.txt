add_gpu_test(gpu.example_quick_start $<TARGET_FILE:quick_start>)
set_tests_properties(gpu.example_quick_start PROPERTIES PASS_REGULAR_EXPRESSION "^500000 500000\n")

add_gpu_test(gpu.example_switch_policies $<TARGET_FILE:switch_policies> shared_memory)
set_tests_properties(gpu.example_switch_policies PROPERTIES PASS_REGULAR_EXPRESSION
                     "shared_memory: 2097153 of 4194304 .*warp_shuffle.*The fastest is")

if(TARGET equalise)
  add_executable(equalise_test equalise_test.cpp)
  target_link_libraries(equalise_test PRIVATE gpuprim_development stb)
  add_gpu_test(gpu.example_equalise $<TARGET_FILE:equalise_test> $<TARGET_FILE:equalise>)
  add_test(NAME host.example_equalise COMMAND equalise_test $<TARGET_FILE:equalise>)
  set_tests_properties(host.example_equalise PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=)
  set_tests_properties(gpu.example_equalise host.example_equalise PROPERTIES RESOURCE_LOCK pictures)
else()
  add_test(NAME host.example_equalise COMMAND ${CMAKE_COMMAND} -E echo "Skipped: stb is not installed.")
  set_tests_properties(host.example_equalise PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped")
endif()
