# Defines gpuprim::distributed if there is an NCCL. NCCL_ROOT may name its folder, such as Python's nvidia/nccl.
if(NOT TARGET gpuprim::distributed)
  get_filename_component(gpuprim_nvcc_folder "${CMAKE_CUDA_COMPILER}" DIRECTORY)
  set(gpuprim_nccl_places HINTS ${NCCL_ROOT} ENV NCCL_ROOT PATHS ${gpuprim_nvcc_folder}/.. ENV CUDA_HOME /usr/local/cuda)
  find_path(GPUPRIM_NCCL_INCLUDE_DIR nccl.h ${gpuprim_nccl_places} PATH_SUFFIXES include)
  find_library(GPUPRIM_NCCL_LIBRARY NAMES nccl libnccl.so.2 NAMES_PER_DIR ${gpuprim_nccl_places} PATH_SUFFIXES lib lib64)

  if(GPUPRIM_NCCL_INCLUDE_DIR AND GPUPRIM_NCCL_LIBRARY)
    add_library(gpuprim::distributed INTERFACE IMPORTED)
    set_target_properties(gpuprim::distributed PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${GPUPRIM_NCCL_INCLUDE_DIR}"
                          INTERFACE_LINK_LIBRARIES "gpuprim::gpuprim;${GPUPRIM_NCCL_LIBRARY}")
  endif()
endif()
