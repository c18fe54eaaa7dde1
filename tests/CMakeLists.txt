# A test's name starts with where it runs: host, gpu, large (a GPU to itself), sanitizer, executor or build.
option(GPUPRIM_TEST_ON_EXECUTOR "Also run the kernels on the CPU, under AddressSanitizer and UBSan" OFF)
option(GPUPRIM_TEST_WITH_SANITIZER "Also run the GPU tests under compute-sanitizer" OFF)
set(GPUPRIM_PYTHON python3 CACHE STRING "A Python that has NumPy and Matplotlib")

find_path(DOCTEST_INCLUDE_DIR doctest/doctest.h REQUIRED)
add_library(test_settings INTERFACE)
target_include_directories(test_settings SYSTEM INTERFACE ${DOCTEST_INCLUDE_DIR} ${GPUPRIM_TOOLKIT_INCLUDES})
target_compile_definitions(test_settings INTERFACE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_link_libraries(test_settings INTERFACE gpuprim_development)

add_library(test_support OBJECT support/buffer.cpp support/main.cpp)
target_link_libraries(test_support PUBLIC test_settings)

set(plain_subjects arguments axes bins by_bin by_key elementwise exact families foreign histogram in_place iterators merge names
                   objects partition peers reduce scan search segmented segmented_sort select sort top_k transform transpose types
                   up_to views weights)
set(host_subjects ${plain_subjects} compare custom_policy derived narrow_floats shards thrust thrust_algorithms)
set(executor_subjects ${plain_subjects} bytes compare custom_policy narrow_floats parts scratch single_pass)
set(gpu_subjects ${executor_subjects} derived graphs ownership streams thrust thrust_algorithms)
set(card_subjects cards cards_keys cards_large cards_largest)
set(large_subjects graphs large scratch streams thrust_algorithms)

file(GLOB_RECURSE library_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.cuh)
add_custom_command(OUTPUT traps.hpp DEPENDS unit/make_traps.py ${library_headers}
                   COMMAND ${GPUPRIM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/unit/make_traps.py ${PROJECT_SOURCE_DIR}/include traps.hpp)
add_library(traps INTERFACE traps.hpp)
target_include_directories(traps SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR})

# The doctest cases of one suite in unit/<subject>_test.cu.
function(add_unit_tests place subjects)
  foreach(subject IN LISTS subjects)
    add_test(NAME ${place}.${subject} COMMAND ${ARGN} --source-file=*/${subject}_test.cu)
    set_tests_properties(${place}.${subject} PROPERTIES SKIP_RETURN_CODE 77 LABELS ${place})
    if(place STREQUAL "large")
      set_tests_properties(${place}.${subject} PROPERTIES RUN_SERIAL ON)
    endif()
  endforeach()
endfunction()

# The same on a card of support/card.hpp.
function(add_tests_as card place subjects)
  foreach(subject IN LISTS subjects)
    add_test(NAME ${place}.${subject}_as_${card} COMMAND ${ARGN} --source-file=*/${subject}_test.cu)
    set_tests_properties(${place}.${subject}_as_${card} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT GPUPRIM_CARD=${card})
  endforeach()
endfunction()

# Sets `result` to the sources of these subjects, joined in groups that can be built side by side. Those of one group
# share most of their templates, and the first switches CUDA's half operators off.
function(unit_sources result folder)
  list(TRANSFORM ARGN REPLACE ".+" "${folder}/\\0_test.cu" OUTPUT_VARIABLE plain)
  set(without_half_operators "types|derived|narrow_floats")
  set(user_types "names|objects")
  set(ordered "sort|segmented_sort|top_k|merge|search|partition|elementwise|thrust_algorithms")
  set(sources)
  foreach(group without_half_operators user_types ordered)
    set(members ${plain})
    list(FILTER members INCLUDE REGEX "/(${${group}})_test")
    list(REMOVE_ITEM plain ${members})
    join_sources(${group} ${members})
    list(APPEND sources ${${group}})
  endforeach()
  join_sources(plain ${plain})
  set(${result} ${plain} ${sources} PARENT_SCOPE)
endfunction()

unit_sources(sources unit ${gpu_subjects} large shards)
add_executable(unit_tests ${sources} support/pose_as_card.cpp)
target_link_libraries(unit_tests PRIVATE test_support traps)
target_link_options(unit_tests PRIVATE "LINKER:--wrap=cudaDeviceGetAttribute,--wrap=cudaLaunchKernelExC,--wrap=cudaMemPoolCreate")
target_compile_options(unit_tests PRIVATE ${GPUPRIM_CUB_OPTIONS})
if(GPUPRIM_QUICK_BUILD) # whose host code is unoptimised
  set(host_sizes --small)
endif()
add_unit_tests(host "${host_subjects}" unit_tests host ${host_sizes})
add_unit_tests(gpu "${gpu_subjects}" unit_tests gpu)
add_unit_tests(large "${large_subjects}" unit_tests large)

add_tests_as(no_pools gpu "graphs;scratch" unit_tests gpu)
add_tests_as(sm_75 gpu "by_key;merge;scan;search;segmented;select;transpose" unit_tests gpu)

add_executable(with_gpu support/with_gpu.cpp)
target_link_libraries(with_gpu PRIVATE gpuprim_development CUDA::cudart_static)

# Any other command that needs a GPU.
function(add_gpu_test name)
  add_test(NAME ${name} COMMAND with_gpu ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

function(add_skipped_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${reason}.")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped")
endfunction()

if(GPUPRIM_QUICK_BUILD)
  add_skipped_test(gpu.cards "a quick build compiles it for the executor alone")
else()
  list(TRANSFORM card_subjects REPLACE ".+" "unit/\\0_test.cu" OUTPUT_VARIABLE sources)
  target_sources(unit_tests PRIVATE ${sources})
  foreach(card sm_75 sm_86 sm_90)
    add_tests_as(${card} gpu "${card_subjects}" unit_tests gpu)
  endforeach()
endif()

if(GPUPRIM_TEST_WITH_SANITIZER)
  # Otherwise racecheck loses track of kernels that several host threads launch at once.
  set(racecheck_options --force-synchronization-limit 1)
  # And initcheck forgets writes to a pool's memory while several host threads use that pool.
  set(initcheck_scratch_options ${racecheck_options})
  set(initcheck_ownership_options ${racecheck_options})
  foreach(tool memcheck racecheck initcheck synccheck)
    foreach(subject IN LISTS executor_subjects)
      # Some tests make CUDA calls fail on purpose.
      add_gpu_test(sanitizer.${tool}_${subject} compute-sanitizer --tool ${tool} --error-exitcode 1 --report-api-errors no
                   ${${tool}_options} ${${tool}_${subject}_options}
                   $<TARGET_FILE:unit_tests> gpu --small --source-file=*/${subject}_test.cu)
    endforeach()
  endforeach()
endif()

foreach(way find_package add_subdirectory fetch_content)
  add_test(NAME build.package_${way} COMMAND ${CMAKE_COMMAND} -DWAY=${way} -DSOURCE=${PROJECT_SOURCE_DIR}
           -DNVCC=${CMAKE_CUDA_COMPILER}
           -DNCCL_ROOT=$<$<BOOL:${GPUPRIM_NCCL_INCLUDE_DIR}>:${GPUPRIM_NCCL_INCLUDE_DIR}/..>
           -P ${CMAKE_CURRENT_SOURCE_DIR}/package/consume.cmake)
endforeach()

add_subdirectory(builds)
add_subdirectory(examples)
add_subdirectory(released)
add_subdirectory(tool)
if(GPUPRIM_TEST_ON_EXECUTOR)
  add_subdirectory(executor)
endif()
if(TARGET mpi)
  add_subdirectory(distributed)
  add_subdirectory(docs)
else()
  add_skipped_test(build.distributed_and_docs "NCCL or MPI is not installed")
endif()
