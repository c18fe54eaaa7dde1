include(${CMAKE_CURRENT_LIST_DIR}/gpuprim-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/gpuprim-distributed.cmake)

if(gpuprim_FIND_REQUIRED_distributed AND NOT TARGET gpuprim::distributed)
  set(gpuprim_FOUND FALSE)
  set(gpuprim_NOT_FOUND_MESSAGE "gpuprim::distributed needs NCCL, which was not found. Set NCCL_ROOT to its folder.")
endif()
