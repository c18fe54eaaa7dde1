# What does not depend on an element type is plain C++, and compiles in seconds as one file.
add_library(bench_core STATIC algorithm.cpp command.cpp counters.cpp explain.cpp file_kind.cpp input_file.cpp machine.cu options.cpp plan.cpp
                              report.cpp runner.cpp scorecard.cpp survey/family.cpp survey/tally.cpp units.cpp)
set_target_properties(bench_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(bench_core SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(bench_core PUBLIC gpuprim_development)
set_source_files_properties(input_file.cpp PROPERTIES COMPILE_DEFINITIONS BENCH_CONVERTER="${CMAKE_CURRENT_SOURCE_DIR}/to_npy.py")

# Objects and no archive, here and below, since nothing refers to these files: each makes itself known.
file(GLOB algorithms CONFIGURE_DEPENDS algorithms/*.cpp)
add_library(bench_algorithms OBJECT ${algorithms})
set_target_properties(bench_algorithms PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(bench_algorithms PUBLIC bench_core)

add_executable(list_units list_units.cpp)
target_link_libraries(list_units PRIVATE bench_algorithms)

# A unit is a file of problems/, perhaps for one type alone, such as scan.f32.
set(GPUPRIM_BENCH_UNITS all CACHE STRING "The units of the comparison tool to build, as list_units prints them")
if("all" IN_LIST GPUPRIM_BENCH_UNITS)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} problems/*.cu)
  join_sources(problems ${files})
else()
  set(problems)
  list(SORT GPUPRIM_BENCH_UNITS ORDER DESCENDING) # the transposes and the sort take longest, and so start first
  foreach(unit IN LISTS GPUPRIM_BENCH_UNITS)
    if(unit MATCHES "^histogram")
      list(PREPEND problems problems/sort_and_search.cu)
    endif()
    if(unit MATCHES "(.+)\\.(.+)")
      file(CONFIGURE OUTPUT ${unit}.cu
           CONTENT "#define BENCH_ELEMENT ${CMAKE_MATCH_2}\n#include \"${CMAKE_CURRENT_SOURCE_DIR}/problems/${CMAKE_MATCH_1}.cu\"\n")
      list(APPEND problems ${CMAKE_CURRENT_BINARY_DIR}/${unit}.cu)
    else()
      list(APPEND problems problems/${unit}.cu)
    endif()
  endforeach()
endif()
add_library(bench_problems OBJECT ${problems})
target_link_libraries(bench_problems PUBLIC bench_core CUDA::cublas)
target_compile_options(bench_problems PRIVATE ${GPUPRIM_CUB_OPTIONS})

add_executable(compare main.cpp)
target_link_libraries(compare PRIVATE bench_algorithms bench_problems)

# It takes minutes to build, so a quick build, which cannot run it, leaves it to scripts/lint.
file(GLOB families CONFIGURE_DEPENDS survey/*.cu)
add_executable(survey survey/main.cpp ${families})
target_link_libraries(survey PRIVATE bench_algorithms CUDA::cublas)
target_compile_options(survey PRIVATE ${GPUPRIM_CUB_OPTIONS})
set_target_properties(survey PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/survey
                                        EXCLUDE_FROM_ALL ${GPUPRIM_QUICK_BUILD})

join_sources(experiments lab/atomics.cu lab/banks.cu lab/coalescing.cu lab/collectives.cu lab/constant.cu lab/divergence.cu
             lab/layout.cu lab/matmul.cu)
add_executable(lab lab/main.cpp ${experiments})
target_link_libraries(lab PRIVATE bench_core CUDA::cublas)
set_target_properties(lab PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lab)

if(TARGET gpuprim::distributed)
  add_executable(time_one_rank time_one_rank.cu)
  target_link_libraries(time_one_rank PRIVATE bench_core gpuprim::distributed)
endif()
