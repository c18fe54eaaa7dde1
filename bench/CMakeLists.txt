# What does not depend on an element type is plain C++, and compiles in seconds.
add_library(bench_core STATIC input_file.cpp machine.cu options.cpp plan.cpp report.cpp runner.cpp
                              scorecard.cpp suite.cpp)
target_include_directories(bench_core SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(bench_core PUBLIC gpuprim_development)

add_library(bench_problems STATIC problems/histogram.cu problems/reduce.cu problems/scan.cu problems/segments.cu
                                  problems/selection.cu problems/sort_and_search.cu
                                  problems/transform.cu problems/transpose.cu)
target_link_libraries(bench_problems PUBLIC bench_core CUDA::cublas)
target_compile_options(bench_problems PRIVATE ${GPUPRIM_CUB_OPTIONS})

add_executable(compare main.cpp)
target_link_libraries(compare PRIVATE bench_problems)
