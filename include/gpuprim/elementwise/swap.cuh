// Exchanging the elements of two ranges.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/staging.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/elementwise/dispatch.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/transform.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// A store to memory whose load is still under way is slow. This is always true, but to find that out a thread must wait
// for both loads.
struct arrival_test {
  int impossible_sum = -1;

  template <class A, class B>
  __host__ __device__ bool operator()([[maybe_unused]] const both<A, B>& loaded) const {
#ifdef __CUDA_ARCH__
    return detail::from_bytes<unsigned char>(detail::address_of(loaded.first)) +
               detail::from_bytes<unsigned char>(detail::address_of(loaded.second)) !=
           impossible_sum;
#else
    return true;
#endif
  }
};

template <class A, class B>
struct store_crosswise {
  A first;
  B second;
  arrival_test have_arrived = {};

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class Both>
  __host__ __device__ void operator()(index_t i, const Both& loaded) const {
    if (have_arrived(loaded)) {
      detail::store(first, i, loaded.second);
      detail::store(second, i, loaded.first);
    }
  }
};

template <class Strategy, class Call, class A, class B>
void swap_one_by_one(Strategy strategy, Call& call, const device_size& size, A first, B second) {
  detail::run_transform(strategy, call, size, detail::sink_into(store_crosswise<A, B>{first, second}), take_both{},
                        detail::carried_input<is_host_call_v<Call>>(first),
                        detail::carried_input<is_host_call_v<Call>>(second));
}

inline constexpr int swapping_threads = 256;

// Each thread swaps a word. Those of the first block also take a byte of the `head` and of what follows the last word.
template <class Word>
__global__ void __launch_bounds__(swapping_threads)
    swap_kernel(store_crosswise<unsigned char*, unsigned char*> bytes, int head, index_t words, int tail) {
  const auto swap_at = [](const auto& ranges, index_t i) { ranges(i, take_both{}(ranges.first[i], ranges.second[i])); };
  if (grid_rank() < words) {
    swap_at(store_crosswise<Word*, Word*>{reinterpret_cast<Word*>(bytes.first + head),
                                          reinterpret_cast<Word*>(bytes.second + head), bytes.have_arrived},
            grid_rank());
  }
  if (grid_rank() < head) {
    swap_at(bytes, grid_rank());
  }
  if (grid_rank() < tail) {
    swap_at(bytes, head + words * size_of<Word> + grid_rank());
  }
}

// Arrays of plain data that are equally misaligned. Elements that are stored one by one would lose a sixth of the
// speed.
template <class T, class = std::enable_if_t<copies_bytes_v<T*, T*> && !std::is_volatile_v<T>>>
void swap_elements(tuned_strategy<> strategy, gpu_call& call, const device_size& size, T* first, T* second) {
  auto* const a = reinterpret_cast<unsigned char*>(first);
  auto* const b = reinterpret_cast<unsigned char*>(second);
  const index_t bytes = size.most() * size_of<T>;
  const auto head = static_cast<int>(min_of<index_t>(-reinterpret_cast<std::intptr_t>(a) & (line_bytes - 1), bytes));
  if (size.is_known() && detail::is_aligned(b + head, widest_access)) {
    const index_t words = (bytes - head) / widest_access;
    detail::launch(call, swap_kernel<wide_word>, {words / swapping_threads + 1, swapping_threads},
                   store_crosswise<unsigned char*, unsigned char*>{a, b}, head, words,
                   static_cast<int>((bytes - head) % widest_access));
  } else {
    detail::swap_one_by_one(strategy, call, size, first, second);
  }
}

template <class Strategy, class Call, class A, class B>
void swap_elements(Strategy strategy, Call& call, const device_size& size, A first, B second) {
  detail::swap_one_by_one(strategy, call, size, first, second);
}

template <class Policy, class A, class B>
B dispatch_swap_ranges(const Policy& policy, A first1, const device_size& size, B first2) {
  const region memory[] = {detail::region_of("first1", first1, size), detail::region_of("first2", first2, size)};
  detail::require_apart_or_in_place(memory[1], memory[0]);
  detail::require_apart_or_in_place(memory[0], memory[1]);
  detail::execute_on_range(policy, size, {memory[0], memory[1]}, [&](auto strategy, auto& call) {
    detail::swap_elements(strategy, call, size, detail::as_output(first1), detail::as_output(first2));
  });
  return first2 + size.most();
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
