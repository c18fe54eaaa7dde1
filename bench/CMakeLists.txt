# What does not depend on an element type is plain C++, and compiles in seconds.
add_library(bench_core STATIC counters.cpp explain.cpp input_file.cpp machine.cu options.cpp plan.cpp report.cpp runner.cpp
                              scorecard.cpp suite.cpp)
target_include_directories(bench_core SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(bench_core PUBLIC gpuprim_development)

join_sources(problems problems/histogram.cu problems/reduce.cu problems/scan.cu problems/segments.cu problems/selection.cu
             problems/sort_and_search.cu problems/transform.cu problems/transpose.cu)
add_library(bench_problems STATIC ${problems})
target_link_libraries(bench_problems PUBLIC bench_core CUDA::cublas)
target_compile_options(bench_problems PRIVATE ${GPUPRIM_CUB_OPTIONS})

add_executable(compare main.cpp)
target_link_libraries(compare PRIVATE bench_problems)

join_sources(experiments lab/atomics.cu lab/banks.cu lab/coalescing.cu lab/collectives.cu lab/constant.cu lab/divergence.cu
             lab/layout.cu lab/matmul.cu)
add_executable(lab lab/main.cpp ${experiments})
target_link_libraries(lab PRIVATE bench_core CUDA::cublas)
set_target_properties(lab PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lab)

if(TARGET gpuprim::distributed)
  add_executable(time_one_rank time_one_rank.cu)
  target_link_libraries(time_one_rank PRIVATE bench_core gpuprim::distributed)
endif()
