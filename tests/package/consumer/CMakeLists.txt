cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CUDA)

if(WAY STREQUAL "find_package")
  find_package(gpuprim 0.1 REQUIRED)
elseif(WAY STREQUAL "add_subdirectory")
  add_subdirectory(${GPUPRIM_LOCATION} gpuprim)
else()
  include(FetchContent)
  FetchContent_Declare(gpuprim GIT_REPOSITORY file://${GPUPRIM_LOCATION} GIT_TAG main)
  FetchContent_MakeAvailable(gpuprim)
endif()

if(TARGET unit_tests OR TARGET compare)
  message(FATAL_ERROR "A consumer must not build gpuprim's own programs")
endif()

add_executable(consumer consumer.cu)
target_link_libraries(consumer PRIVATE gpuprim::gpuprim)

# Only this target brings NCCL.
get_target_property(libraries gpuprim::gpuprim INTERFACE_LINK_LIBRARIES)
if(libraries)
  message(FATAL_ERROR "gpuprim::gpuprim must link nothing, but links ${libraries}")
endif()
if(NCCL_ROOT)
  add_executable(with_nccl with_nccl.cu)
  target_link_libraries(with_nccl PRIVATE gpuprim::distributed)
endif()
