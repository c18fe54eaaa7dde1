// The one function that launches kernels, and the grids that suit the card.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/runtime/call.cuh>

namespace gpuprim::detail {

inline constexpr index_t max_blocks = INT32_MAX;
// Even a block that finds no work takes about a nanosecond of the card.
inline constexpr index_t most_blocks_for_unknown_size = 12 * 1024;
inline constexpr std::size_t shared_bytes_without_opting_in = std::size_t{48} * 1024;

struct grid {
  index_t blocks;
  int threads;
  std::size_t shared_bytes = 0;
  bool overlaps_previous = false; // see device/overlap.cuh; the previous kernel must be one of the same call
};

// Some calls launch a kernel for their main one to overlap, through a function that gives whether it did. This one
// launches none.
struct no_earlier_kernel {
  bool operator()() const { return false; }
};

inline namespace GPUPRIM_ABI {

// The block size of a kernel with a thread for each element. The kernel's launch bounds must name it too, or a large
// block might lack registers.
template <class Config>
inline constexpr int element_threads = detail::large_block(Config::threads_or(256));

// For a kernel that goes round if it gets fewer blocks than it `wants`.
inline index_t blocks_for(const pass_size& size, index_t wants) {
  return min_of<index_t>(wants, size.is_known() ? max_blocks : most_blocks_for_unknown_size);
}

// A thread for each of `size` elements, for a kernel that strides over them should the grid be too small.
template <class Config = block_config<>>
grid thread_per_element(const pass_size& size) {
  const index_t blocks = divide_up(size.most(), element_threads<Config> * Config::items_or(1));
  return {detail::blocks_for(size, blocks), element_threads<Config>};
}

} // namespace GPUPRIM_ABI

// These are static, because each shared library may link its own CUDA runtime, which knows only its own kernels.

[[maybe_unused]] static cudaFuncAttributes attributes_of(const void* kernel) {
  cudaFuncAttributes attributes{};
  detail::throw_if_failed(cudaFuncGetAttributes(&attributes, kernel), "looking up a kernel");
  return attributes;
}

[[maybe_unused]] static void allow_shared_memory(const gpu_call& call, const void* kernel,
                                                 const cudaFuncAttributes& attributes, std::size_t dynamic_bytes) {
  if (dynamic_bytes > static_cast<std::size_t>(attributes.maxDynamicSharedSizeBytes)) {
    // Always ask for the most that the kernel can have. Otherwise two host threads with different needs would race.
    const int most = call.max_shared_bytes() - static_cast<int>(attributes.sharedSizeBytes);
    detail::throw_if_failed(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most),
                            "raising a kernel's shared-memory limit");
  }
}

// No template, so that a program compiles it once and not for each kernel. The result points to `overlap`.
[[maybe_unused]] static cudaLaunchConfig_t prepare_launch(const gpu_call& call, const void* kernel,
                                                          const grid& launched, cudaLaunchAttribute& overlap) {
  if (launched.blocks > max_blocks) {
    throw error(cudaErrorInvalidConfiguration, "launching " + std::to_string(launched.blocks) + " blocks");
  }
  const bool opts_in = launched.shared_bytes > shared_bytes_without_opting_in;
  const bool may_overlap = launched.overlaps_previous && !call.is_capturing(); // a graph keeps to ordinary edges
  const cudaFuncAttributes attributes = opts_in || may_overlap ? detail::attributes_of(kernel) : cudaFuncAttributes{};
  if (opts_in) {
    detail::allow_shared_memory(call, kernel, attributes, launched.shared_bytes);
  }
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config{};
  config.attrs = &overlap;
  config.numAttrs = may_overlap && attributes.ptxVersion >= 90 ? 1 : 0; // older code would not wait, on any GPU
  config.gridDim = dim3(static_cast<unsigned>(launched.blocks));
  config.blockDim = dim3(static_cast<unsigned>(launched.threads));
  config.dynamicSmemBytes = launched.shared_bytes;
  config.stream = call.stream();
  return config;
}

template <class... Parameters, class... Arguments>
static void launch(const gpu_call& call, void (*kernel)(Parameters...), grid launched, const Arguments&... arguments) {
  cudaLaunchAttribute overlap{};
  const cudaLaunchConfig_t config =
      detail::prepare_launch(call, reinterpret_cast<const void*>(kernel), launched, overlap);
  detail::throw_if_failed(::cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

} // namespace gpuprim::detail
