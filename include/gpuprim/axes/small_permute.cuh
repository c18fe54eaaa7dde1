// Permute of a small array. Threads take the output in order, and load each element from wherever it lies.
#pragma once

#include <gpuprim/axes/by_transpose.cuh>
#include <gpuprim/axes/index_map.cuh>
#include <gpuprim/axes/lines.cuh>
#include <gpuprim/base/common.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct small_permute_tuning {
  static constexpr int threads = detail::large_block(256);
  template <class T>
  static constexpr int several_items = sizeof(T) <= 16 ? 4 : 1;
  static constexpr int least_for_several = 2048; // elements on a multiprocessor, where a thread each takes two waves
};

// As parameters of their own, the maps would be copied to each thread's stack.
struct permute_maps {
  near_index_map from;
  near_index_map to;
};

template <int Items, class In, class Out>
__global__ void __launch_bounds__(small_permute_tuning::threads)
    small_permute_kernel(In in, Out out, int size, permute_maps maps) {
  constexpr int threads = small_permute_tuning::threads;
  const int first = block_index() * threads * Items + thread_index();
  if (first >= size) {
    return;
  }
  int offsets[Items];
  maps.from.offsets_from(first, threads, offsets);
  packed<value_t<In>, Items> loaded;
#pragma unroll
  for (int i = 0; i < Items; ++i) {
    loaded.set(i, detail::load(in, first + i * threads < size ? offsets[i] : offsets[0]));
  }
  maps.to.offsets_from(first, threads, offsets);
#pragma unroll
  for (int i = 0; i < Items; ++i) {
    if (first + i * threads < size) {
      detail::store(out, offsets[i], loaded.get(i));
    }
  }
}

// Gives false, and does nothing, if the offsets are too long for the kernel.
template <class In, class Out>
bool try_small_permute(gpu_call& call, In in, Out out, const permutation& moved) {
  using tuning = small_permute_tuning;
  if (!detail::is_near(moved.from) || !detail::is_near(moved.to)) {
    return false;
  }
  const auto size = static_cast<int>(detail::size_of_axes(moved.to));
  constexpr int several = tuning::several_items<value_t<In>>;
  const int items = size / call.multiprocessors() >= tuning::least_for_several ? several : 1;
  detail::launch(call, items > 1 ? small_permute_kernel<several, In, Out> : small_permute_kernel<1, In, Out>,
                 {divide_up(size, tuning::threads * items), tuning::threads}, in, out, size,
                 permute_maps{near_index_map(moved.from), near_index_map(moved.to)});
  return true;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
