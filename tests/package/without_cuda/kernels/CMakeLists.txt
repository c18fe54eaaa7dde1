enable_language(CUDA)
set(CMAKE_CUDA_STANDARD 14) # gpuprim must raise it

add_library(kernels STATIC ../../consumer/consumer.cu)
target_link_libraries(kernels PUBLIC gpuprim::gpuprim)
