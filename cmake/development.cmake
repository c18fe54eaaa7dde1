# How the project's own programs are built. None of this reaches a consumer.

# "native" is an error without a GPU, so ask the driver's tool, and fall back to the architecture that tuned is tuned for.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE capabilities ERROR_QUIET)
  if(capabilities MATCHES "^([0-9]+)\\.([0-9])")
    set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_MATCH_1}${CMAKE_MATCH_2}-real)
  else()
    set(CMAKE_CUDA_ARCHITECTURES 90-real)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES} CACHE STRING "CUDA architectures")
endif()

enable_language(CUDA)
# New toolkits have no nvToolsExt, on which Debian 12's CMake fails if the project says that it requires 3.25.
set(required_cmake ${CMAKE_MINIMUM_REQUIRED_VERSION})
set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
find_package(CUDAToolkit 12.4 REQUIRED)
set(CMAKE_MINIMUM_REQUIRED_VERSION ${required_cmake})
find_package(Threads REQUIRED)
set(CMAKE_BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR}) # the loader may not know the toolkit

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

# Thrust and libcu++ for a plain C++ compiler; CUDA 13 moved them into a folder of their own.
set(GPUPRIM_TOOLKIT_INCLUDES ${CUDAToolkit_INCLUDE_DIRS})
foreach(directory IN LISTS CUDAToolkit_INCLUDE_DIRS)
  if(EXISTS ${directory}/cccl)
    list(APPEND GPUPRIM_TOOLKIT_INCLUDES ${directory}/cccl)
  endif()
endforeach()

option(GPUPRIM_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${GPUPRIM_WARNINGS_AS_ERRORS})

add_library(gpuprim_development INTERFACE)
target_link_libraries(gpuprim_development INTERFACE gpuprim::gpuprim Threads::Threads)
target_compile_options(gpuprim_development INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow>"
                       "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;-Xcompiler=-Wall,-Wextra>")

option(GPUPRIM_OPTIMISE_DEVICE_CODE "Turn off to build faster where no kernel will run" ON)
option(GPUPRIM_QUICK_BUILD "Join sources and shrink the host's tests, for a machine with few cores" OFF)
if(NOT GPUPRIM_OPTIMISE_DEVICE_CODE AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13.0)
  set(is_exempt $<BOOL:$<TARGET_PROPERTY:KEEPS_OWN_FLAGS>>)
  target_compile_options(gpuprim_development INTERFACE
                         $<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<NOT:${is_exempt}>>:--Ofast-compile=max>)
endif()

# Sets `result` to the sources or, in a quick build, to one file that includes them all. Most of a build is spent on
# the same headers and templates again and again. So names must not clash across such files.
function(join_sources result)
  set(${result} ${ARGN} PARENT_SCOPE)
  if(GPUPRIM_QUICK_BUILD)
    list(TRANSFORM ARGN REPLACE ".+" "#include \"${CMAKE_CURRENT_SOURCE_DIR}/\\0\"" OUTPUT_VARIABLE lines)
    list(JOIN lines "\n" text)
    file(CONFIGURE OUTPUT ${result}.cu CONTENT "@text@\n" @ONLY)
    set(${result} ${CMAKE_CURRENT_BINARY_DIR}/${result}.cu PARENT_SCOPE)
  endif()
endfunction()

# GCC raises this inside CUB's dispatch code, system header or not.
set(GPUPRIM_CUB_OPTIONS $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wno-maybe-uninitialized>)
