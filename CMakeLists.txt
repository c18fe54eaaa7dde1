cmake_minimum_required(VERSION 3.25...4.1)
file(STRINGS include/gpuprim/version.cuh version REGEX "^#define GPUPRIM_VERSION_")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version . version)
project(gpuprim VERSION ${version} DESCRIPTION "Parallel primitives for CUDA, each in several strategies" LANGUAGES CXX)

include(GNUInstallDirs)

add_library(gpuprim INTERFACE)
add_library(gpuprim::gpuprim ALIAS gpuprim)
target_include_directories(gpuprim INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# A target may inherit this in a directory that has not enabled CUDA, where the feature is unknown.
target_compile_features(gpuprim INTERFACE $<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_17>)

include(cmake/gpuprim-distributed.cmake)
if(TARGET gpuprim::distributed AND NOT PROJECT_IS_TOP_LEVEL)
  get_directory_property(own_imports IMPORTED_TARGETS)
  if(gpuprim::distributed IN_LIST own_imports)
    set_target_properties(gpuprim::distributed PROPERTIES IMPORTED_GLOBAL ON)
  endif()
endif()

option(GPUPRIM_INSTALL "Install the headers and the CMake package" ${PROJECT_IS_TOP_LEVEL})
option(GPUPRIM_BUILD_BENCH "Build the comparison tool" OFF)
option(GPUPRIM_BUILD_TESTS "Build the tests, the examples and the comparison tool" OFF)

if(GPUPRIM_INSTALL)
  include(cmake/install.cmake)
endif()

if(GPUPRIM_BUILD_BENCH OR GPUPRIM_BUILD_TESTS)
  include(cmake/development.cmake)
  add_subdirectory(bench)
endif()

if(GPUPRIM_BUILD_TESTS)
  include(cmake/mpi.cmake)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
