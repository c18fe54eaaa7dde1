# A C++ project that keeps CUDA to one subdirectory, on a machine without NCCL.
cmake_minimum_required(VERSION 3.25)
project(without_cuda LANGUAGES CXX)

set(CMAKE_FIND_ROOT_PATH ${CMAKE_CURRENT_BINARY_DIR}/nowhere)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)

function(expect_package expected)
  find_package(gpuprim ${ARGN})
  if(NOT gpuprim_FOUND EQUAL expected)
    message(FATAL_ERROR "find_package(gpuprim ${ARGN}) gave ${gpuprim_FOUND}")
  endif()
endfunction()

expect_package(0 QUIET COMPONENTS distributed)
expect_package(0 QUIET COMPONENTS sorting)
expect_package(0 0.0.1 QUIET)
expect_package(0 99 QUIET)
expect_package(1 0.0.1...99)
expect_package(1 0.1 OPTIONAL_COMPONENTS distributed)

add_subdirectory(kernels)
file(CONFIGURE OUTPUT main.cpp CONTENT "int main() {}\n")
add_executable(program ${CMAKE_CURRENT_BINARY_DIR}/main.cpp)
target_link_libraries(program PRIVATE kernels)
