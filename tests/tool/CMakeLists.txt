set(from_outside ${GPUPRIM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/compare_test.py $<TARGET_FILE:compare> $<TARGET_FILE:lab>)
add_gpu_test(gpu.compare_tool ${from_outside})
add_test(NAME host.compare_tool COMMAND ${from_outside})

add_executable(tool_test tool_test.cpp)
target_link_libraries(tool_test PRIVATE test_support bench_algorithms bench_problems)
add_test(NAME host.compare_tool_parts COMMAND tool_test host)
set_tests_properties(host.compare_tool host.compare_tool_parts PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=)
