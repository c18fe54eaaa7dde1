# What the compiler and the linker make of gpuprim.
set(nvcc ${CMAKE_CUDA_COMPILER} -std=c++17 -arch=sm_90 --extended-lambda)
set(include_directory ${PROJECT_SOURCE_DIR}/include)

# Each takes a second or two, so a quick build checks only the public ones.
if(GPUPRIM_QUICK_BUILD)
  file(GLOB headers CONFIGURE_DEPENDS ${include_directory}/gpuprim/*.cuh)
else()
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${include_directory}/*.cuh)
endif()
if(NOT TARGET gpuprim::distributed)
  list(FILTER headers EXCLUDE REGEX "/gpuprim/distributed")
endif()
add_test(NAME build.every_header_alone
         COMMAND sh -c "for header in \"$@\"; do echo \"#include \\\"$header\\\"\" >alone.cu && $0 -ptx alone.cu || exit; done"
                 "${CMAKE_CUDA_COMPILER} -std=c++17 -arch=sm_90 -Werror all-warnings -I${include_directory} -I${GPUPRIM_NCCL_INCLUDE_DIR}" ${headers})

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
add_variant(sm80_fast_math 80 --default-stream=per-thread --use_fast_math)
set_target_properties(sm75_debug sm80_fast_math PROPERTIES CUDA_SEPARABLE_COMPILATION ON)

# misuse.cu, compiled with -D<case>, draws exactly `errors` errors, and each of the messages.
function(expect_diagnostics case include_option errors)
  string(TOLOWER ${case} name)
  set(command ${nvcc} ${include_option} ${include_directory} -D${case} -ptx -o ${name}.ptx ${CMAKE_CURRENT_SOURCE_DIR}/misuse.cu)
  if(errors EQUAL 0) # some warnings come from the host compiler
    list(TRANSFORM command REPLACE "^-ptx$" "-c")
  endif()
  add_test(NAME build.misuse_${name} COMMAND ${CMAKE_COMMAND} "-DCOMMAND=${command}" -DERRORS=${errors} "-DEXPECTED=${ARGN}"
                                             -P ${CMAKE_CURRENT_SOURCE_DIR}/expect_diagnostic.cmake)
endfunction()

set(device_lambda "gpuprim::host cannot call a __device__ lambda")
set(host_lambda "a lambda that runs on the GPU needs __device__")
set(messages
    "has an init where the operator belongs" "has an operator where init belongs" "pass init first, then the operator"
    "reduce takes init first and then the operator" ${device_lambda} ${device_lambda} ${device_lambda}
    "the offsets of segments must be integers" "counters must be 32- or 64-bit integers"
    "a count of rows, columns or bins must be an integer" "any_policy holds GPU policies only"
    "a block size is a power of two" "only a built-in GPU policy has a block to change" "a strategy needs a static"
    "aligned to its size" "a histogram takes bins" "a histogram takes bins" "takes segments, and not raw offsets"
    "takes segments, and not raw offsets" ${host_lambda} ${host_lambda} ${host_lambda} ${host_lambda} ${host_lambda}
    "exact_plus is only for reduce" "exact_plus takes elements and an init" "marked as gpuprim::commutative"
    "a strategy's reduce must be a static function template" "a strategy's scan must be a static function template")
list(LENGTH messages mistakes)
expect_diagnostics(MISTAKES -isystem ${mistakes} ${messages})
expect_diagnostics(NARROW_INIT -isystem 0 "misuse.cu.*warning.*init is narrower than the elements")
expect_diagnostics(NARROW_INIT_AFTER_TRANSFORM -isystem 0 "warning.*init is narrower than the elements")
expect_diagnostics(NONE -I 0 "^$")

add_test(NAME build.modular_operator COMMAND ${nvcc} -I${include_directory} -ptx ${CMAKE_CURRENT_SOURCE_DIR}/modular_operator.cu)

add_library(macros OBJECT macros.cu)
target_link_libraries(macros PRIVATE gpuprim_development $<TARGET_NAME_IF_EXISTS:gpuprim::distributed>)
target_compile_definitions(macros PRIVATE $<$<TARGET_EXISTS:gpuprim::distributed>:WITH_NCCL>)

# A plain C++ compiler takes the headers that have no kernels, and says in one error why it cannot take the others.
function(expect_in_cpp name errors expected)
  list(TRANSFORM ARGN REPLACE ".+" "-include;gpuprim/\\0.cuh")
  list(TRANSFORM GPUPRIM_TOOLKIT_INCLUDES PREPEND -isystem OUTPUT_VARIABLE toolkit)
  set(command ${CMAKE_CXX_COMPILER} -std=c++17 -fsyntax-only -I${include_directory} ${toolkit} ${ARGN} -x c++ /dev/null)
  add_test(NAME build.${name} COMMAND ${CMAKE_COMMAND} "-DCOMMAND=${command}" -DERRORS=${errors} "-DEXPECTED=${expected}"
                                      -P ${CMAKE_CURRENT_SOURCE_DIR}/expect_diagnostic.cmake)
endfunction()
expect_in_cpp(host_headers_in_cpp 0 "^$" policy error operators compare traits up_to version)
expect_in_cpp(kernels_in_cpp 1 "needs a CUDA compiler" reduce axes by_key custom_policy distributed elementwise gpuprim histogram
              merge parts scan search segmented select sort thrust transform transpose)

math(EXPR version "${PROJECT_VERSION_MAJOR} * 10000 + ${PROJECT_VERSION_MINOR} * 100 + ${PROJECT_VERSION_PATCH}")
foreach(program nvtx_on nvtx_off)
  add_executable(${program} nvtx_ranges.cu)
  target_link_libraries(${program} PRIVATE gpuprim_development ${CMAKE_DL_LIBS})
  target_compile_definitions(${program} PRIVATE CMAKE_PROJECT_VERSION=${version})
  add_test(NAME build.${program} COMMAND ${program})
endforeach()
target_compile_definitions(nvtx_on PRIVATE GPUPRIM_ENABLE_NVTX)

add_test(NAME build.layer_check COMMAND ${GPUPRIM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/layer_check_test.py ${PROJECT_SOURCE_DIR})
add_test(NAME build.strategy_instructions COMMAND ${GPUPRIM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/strategy_instructions_test.py
                                                  ${CMAKE_CUDA_COMPILER} ${include_directory})

# Some instructions must be in the machine code, and some must not.
find_program(CUOBJDUMP cuobjdump HINTS ${CUDAToolkit_BIN_DIR})
find_program(NVDISASM nvdisasm HINTS ${CUDAToolkit_BIN_DIR})
if(CUOBJDUMP AND NVDISASM)
  add_test(NAME build.atomic_instructions COMMAND ${GPUPRIM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/atomic_instructions_test.py
                                                  ${CMAKE_CUDA_COMPILER} ${CUOBJDUMP} ${include_directory})
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
    add_test(NAME build.sm120_without_system_calls COMMAND ${CMAKE_COMMAND} -DNVCC=${CMAKE_CUDA_COMPILER} -DCUOBJDUMP=${CUOBJDUMP}
                  -DINCLUDE=${include_directory} -P ${CMAKE_CURRENT_SOURCE_DIR}/no_system_calls.cmake)
  else()
    add_skipped_test(build.sm120_without_system_calls "sm_120 needs CUDA 12.8")
  endif()
else()
  add_skipped_test(build.sm120_without_system_calls "cuobjdump is not installed")
  add_skipped_test(build.atomic_instructions "cuobjdump is not installed")
endif()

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

add_library(hidden_scan SHARED scan_library.cu)
target_link_libraries(hidden_scan PRIVATE gpuprim_development)
set_target_properties(hidden_scan PROPERTIES CUDA_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
foreach(program hidden_library fork_after_host)
  add_executable(${program} ${program}.cu)
  target_link_libraries(${program} PRIVATE gpuprim_development)
  add_gpu_test(gpu.${program} $<TARGET_FILE:${program}>)
endforeach()
target_link_libraries(hidden_library PRIVATE hidden_scan)
