# What the compiler and the linker make of gpuprim.
set(nvcc ${CMAKE_CUDA_COMPILER} -std=c++17 -arch=sm_90 --extended-lambda)
set(include_directory ${PROJECT_SOURCE_DIR}/include)

# Each takes a second or two, so a quick build checks only the public ones.
if(GPUPRIM_OPTIMISE_DEVICE_CODE)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${include_directory}/*.cuh)
else()
  file(GLOB headers CONFIGURE_DEPENDS ${include_directory}/gpuprim/*.cuh)
endif()
add_test(NAME build.every_header_alone
         COMMAND sh -c "for header in \"$@\"; do echo \"#include \\\"$header\\\"\" >alone.cu && $0 -ptx alone.cu || exit; done"
                 "${CMAKE_CUDA_COMPILER} -std=c++17 -arch=sm_90 -Werror all-warnings -I${include_directory}" ${headers})

# Each variant is built here, and run if there is a GPU. All hold PTX, so they run on anything newer too.
function(add_variant name architectures)
  add_executable(${name} every_primitive.cu)
  target_link_libraries(${name} PRIVATE gpuprim_development)
  target_compile_options(${name} PRIVATE ${ARGN})
  set_target_properties(${name} PROPERTIES CUDA_ARCHITECTURES "${architectures}" KEEPS_OWN_FLAGS ON)
  add_test(NAME build.${name} COMMAND ${name} host)
  add_gpu_test(gpu.${name} $<TARGET_FILE:${name}> gpu)
endfunction()

add_variant(sm75_debug 75 -G)
add_variant(sm80_relocatable 80 --default-stream=per-thread)
set_target_properties(sm75_debug sm80_relocatable PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
add_variant(fast_math "${CMAKE_CUDA_ARCHITECTURES}" --use_fast_math)

# CMake 3.25 does not know CUDA C++20, and only this toolkit's newest architecture is compiled here, not run.
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
  set(newest_architecture sm_120)
else()
  set(newest_architecture sm_90)
endif()
add_test(NAME build.cpp20_${newest_architecture}
         COMMAND ${CMAKE_CUDA_COMPILER} -std=c++20 -arch=${newest_architecture} -Werror all-warnings
                 -Xcompiler=-Wall,-Wextra,-Werror -I${include_directory} -c ${CMAKE_CURRENT_SOURCE_DIR}/every_primitive.cu)

function(expect_diagnostic mistake errors expected)
  string(TOLOWER ${mistake} name)
  set(command ${nvcc} ${ARGN} -D${mistake} -c -o ${name}.o ${CMAKE_CURRENT_SOURCE_DIR}/misuse.cu)
  add_test(NAME build.misuse_${name} COMMAND ${CMAKE_COMMAND} "-DCOMMAND=${command}" -DERRORS=${errors} "-DEXPECTED=${expected}"
                                             -P ${CMAKE_CURRENT_SOURCE_DIR}/expect_diagnostic.cmake)
endfunction()

set(as_system_header -isystem ${include_directory})
expect_diagnostic(INIT_AS_OPERATOR 1 "has an init where the operator belongs" ${as_system_header})
expect_diagnostic(OPERATOR_AS_INIT 1 "has an operator where init belongs" ${as_system_header})
expect_diagnostic(INIT_AND_OPERATOR_SWAPPED 1 "pass init first, then the operator" ${as_system_header})
expect_diagnostic(REDUCE_WITHOUT_INIT 1 "reduce takes init first and then the operator" ${as_system_header})
expect_diagnostic(DEVICE_LAMBDA_ON_HOST 1 "gpuprim::host cannot call a __device__ lambda" ${as_system_header})
expect_diagnostic(TYPED_DEVICE_LAMBDA_ON_HOST 1 "gpuprim::host cannot call a __device__ lambda" ${as_system_header})
expect_diagnostic(DEVICE_PREDICATE_ON_HOST 1 "gpuprim::host cannot call a __device__ lambda" ${as_system_header})
expect_diagnostic(FLOATING_OFFSETS 1 "the offsets of segments must be integers" ${as_system_header})
expect_diagnostic(FLOATING_COUNTERS 1 "counters must be 32- or 64-bit integers" ${as_system_header})
expect_diagnostic(FLOATING_COUNT 1 "a count of rows, columns or bins must be an integer" ${as_system_header})
expect_diagnostic(HOST_IN_ANY_POLICY 1 "any_policy holds GPU policies only" ${as_system_header})
expect_diagnostic(NARROW_INIT 0 "misuse.cu.*warning.*init is narrower than the elements" ${as_system_header})
expect_diagnostic(NARROW_INIT_AFTER_TRANSFORM 0 "warning.*init is narrower than the elements" -I${include_directory})
expect_diagnostic(NONE 0 "^$" -I${include_directory})

# Unoptimised, so that no template is inlined out of the linker's sight.
foreach(library scan_for_sm75 scan_for_this_gpu)
  add_library(${library} SHARED scan_library.cu)
  target_link_libraries(${library} PRIVATE gpuprim_development)
  target_compile_definitions(${library} PRIVATE ENTRY_POINT=${library})
  target_compile_options(${library} PRIVATE -Xcompiler=-fno-inline)
endforeach()
set_target_properties(scan_for_sm75 PROPERTIES CUDA_ARCHITECTURES 75-virtual)

function(add_link_order name)
  add_executable(${name} two_libraries.cpp)
  target_link_libraries(${name} PRIVATE ${ARGN} CUDA::cudart_static)
  add_gpu_test(gpu.${name} $<TARGET_FILE:${name}>)
endfunction()
add_link_order(older_library_first scan_for_sm75 scan_for_this_gpu)
add_link_order(newer_library_first scan_for_this_gpu scan_for_sm75)
