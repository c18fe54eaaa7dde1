#include "sort_and_search.cuh"

#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sort.h>

namespace bench {

template <class Key>
void sort_and_search(reusing_allocator& allocator, Key* keys, int64_t size, std::uint32_t* counts, int64_t bins) {
  const auto run = [&](const auto& policy) {
    const auto bin_numbers = thrust::make_counting_iterator(std::uint32_t{0});
    thrust::sort(policy, keys, keys + size);
    thrust::upper_bound(policy, keys, keys + size, bin_numbers, bin_numbers + bins, counts,
                        thrust::less<std::uint32_t>{});
    thrust::adjacent_difference(policy, counts, counts + bins, counts);
  };
  if (has_gpu()) {
    run(thrust::cuda::par_nosync(allocator));
  } else {
    run(thrust::seq);
  }
}

template void sort_and_search(reusing_allocator&, std::uint8_t*, int64_t, std::uint32_t*, int64_t);
template void sort_and_search(reusing_allocator&, std::uint16_t*, int64_t, std::uint32_t*, int64_t);
template void sort_and_search(reusing_allocator&, std::uint32_t*, int64_t, std::uint32_t*, int64_t);

} // namespace bench
