# A program written for one release works with every later one, but there was none before 0.1.
if(gpuprim_FIND_VERSION AND gpuprim_FIND_VERSION VERSION_LESS 0.1 AND NOT gpuprim_FIND_VERSION_RANGE)
  set(gpuprim_FOUND FALSE)
  set(gpuprim_NOT_FOUND_MESSAGE "gpuprim's first release was 0.1, so it cannot stand in for ${gpuprim_FIND_VERSION}.")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/gpuprim-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/gpuprim-distributed.cmake)

set(gpuprim_distributed_FOUND FALSE)
if(TARGET gpuprim::distributed)
  set(gpuprim_distributed_FOUND TRUE)
endif()

foreach(gpuprim_component IN LISTS gpuprim_FIND_COMPONENTS)
  if(gpuprim_FIND_REQUIRED_${gpuprim_component} AND NOT gpuprim_${gpuprim_component}_FOUND)
    set(gpuprim_FOUND FALSE)
    set(gpuprim_NOT_FOUND_MESSAGE "gpuprim has no component ${gpuprim_component}; its only one is distributed.")
    if(gpuprim_component STREQUAL "distributed")
      set(gpuprim_NOT_FOUND_MESSAGE "gpuprim::distributed needs NCCL, which was not found. Set NCCL_ROOT to its folder.")
    endif()
  endif()
endforeach()
