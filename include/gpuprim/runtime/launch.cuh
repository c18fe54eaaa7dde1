// The one function that launches kernels.
#pragma once

#include <gpuprim/runtime/call.cuh>

namespace gpuprim::detail {

inline constexpr index_t max_blocks = INT32_MAX;

struct grid {
  index_t blocks;
  int threads;
  std::size_t shared_bytes = 0;
};

// A thread for each of `size` elements, for a kernel that strides over them should the grid be too small.
template <class Shape = block_shape<>>
grid thread_per_element(index_t size) {
  constexpr int threads = Shape::threads_or(256);
  return {min_of(divide_up(size, threads * Shape::items_or(1)), max_blocks), threads};
}

// Static, because each shared library may link its own CUDA runtime, which knows only that library's kernels.
template <class... Parameters, class... Arguments>
static void launch(const gpu_call& call, void (*kernel)(Parameters...), grid shape, const Arguments&... arguments) {
  constexpr std::size_t shared_bytes_without_opting_in = std::size_t{48} * 1024;
  if (shape.blocks > max_blocks) {
    throw error(cudaErrorInvalidConfiguration, "launching " + std::to_string(shape.blocks) + " blocks");
  }
  if (shape.shared_bytes > shared_bytes_without_opting_in) {
    // Always the same value, or threads with different needs would race on it.
    detail::throw_if_failed(cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel),
                                                 cudaFuncAttributeMaxDynamicSharedMemorySize, call.max_shared_bytes()),
                            "raising a kernel's shared-memory limit");
  }
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(shape.blocks));
  config.blockDim = dim3(static_cast<unsigned>(shape.threads));
  config.dynamicSmemBytes = shape.shared_bytes;
  config.stream = call.stream();
  detail::throw_if_failed(::cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

} // namespace gpuprim::detail
