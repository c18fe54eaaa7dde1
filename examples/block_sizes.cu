// Sweeps the block size of a built-in policy: the shared_memory reduce, with its usual items for each thread and with
// one.
#include <gpuprim/compare.cuh>
#include <gpuprim/custom_policy.cuh>
#include <gpuprim/reduce.cuh>

#include <thrust/device_vector.h>

#include <iostream>

namespace {

template <int... Threads, class Work, class Policy>
gpuprim::comparison sweep(const Work& work, const Policy& policy) {
  return gpuprim::compare(work, gpuprim::with_block_size<Threads>(policy)...);
}

} // namespace

int main() try {
  const thrust::device_vector<int> ones(1 << 27, 1);
  const auto sum = [&](auto policy) { return gpuprim::reduce(policy, ones.begin(), ones.end()); };
  std::cout << sweep<32, 64, 128, 256, 512, 1024>(sum, gpuprim::shared_memory) << '\n'
            << sweep<32, 256, 1024>(sum, gpuprim::with_items_per_thread<1>(gpuprim::shared_memory));
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
