// Atomics on one address take turns. A plain read, add and write does not wait, and so loses updates: its own, and
// those of any atomic that comes between its read and its write.
#include "tools.cuh"

#include <gpuprim/parts.cuh>

#include <numeric>

namespace lab {
namespace {

constexpr int updates_each = 256;
constexpr int most_shared_addresses = 4096;

// Scattered over a power of two of addresses.
__device__ unsigned address_of(int update, int addresses) {
  const unsigned mixed = (static_cast<unsigned>(thread_rank()) * updates_each + update) * 0x9e3779b1U;
  return (mixed ^ mixed >> 15U) * 0x85ebca6bU >> 8U & (addresses - 1);
}

// In `atomic_blocks` of each two blocks, the updates are atomic.
__global__ void global_updates_kernel(unsigned* counts, int addresses, unsigned atomic_blocks) {
  for (int update = 0; update < updates_each; ++update) {
    unsigned* const count = counts + address_of(update, addresses);
    if (blockIdx.x % 2 < atomic_blocks) {
      gpuprim::atomic_update(count, 1);
    } else {
      volatile unsigned& plain = *count;
      plain = plain + 1;
    }
  }
}

// Adding a constant 1 has an instruction of its own, so `one` hides it from the compiler.
template <bool KnowsOne>
__global__ void shared_updates_kernel(unsigned* counts, int addresses, unsigned one) {
  __shared__ unsigned shared[most_shared_addresses];
  const gpuprim::block_histogram histogram(shared, addresses);
  for (int update = 0; update < updates_each; ++update) {
    histogram.add(address_of(update, addresses), KnowsOne ? 1 : one);
  }
  histogram.add_to(counts);
}

} // namespace

panels atomics() {
  const int blocks = sized(4, 1024);
  const int64_t updates = int64_t{blocks} * block_threads * updates_each;
  panel speed{"Atomic additions", "addresses", "billions a second"};
  panel losses{"Updates lost without atomics", "addresses", "% lost"};

  for (int addresses = 1; addresses <= sized(1 << 12, 1 << 22); addresses *= 4) {
    const array<unsigned> counts(addresses);
    const auto share_lost = [&](const std::function<void()>& run) {
      counts.clear();
      run();
      const std::vector<unsigned> found = counts.read();
      const int64_t total = std::accumulate(found.begin(), found.end(), int64_t{0});
      require(total > 0 && total <= updates, "a count of updates");
      return 1 - static_cast<double>(total) / static_cast<double>(updates);
    };
    const auto add_exact = [&](const char* series, auto kernel, unsigned argument) {
      const auto run = [&] { kernel<<<blocks, block_threads>>>(counts.data(), addresses, argument); };
      require(share_lost(run) == 0, series);
      speed.add(series, addresses, rate_of(updates, run));
    };
    const auto add_lossy = [&](const char* series, unsigned atomic_blocks) {
      losses.add(series, addresses, 100 * share_lost([&] {
                                      global_updates_kernel<<<blocks, block_threads>>>(counts.data(), addresses,
                                                                                       atomic_blocks);
                                    }));
    };

    add_exact("global", global_updates_kernel, 2);
    if (addresses <= most_shared_addresses) {
      add_exact("shared, + x", shared_updates_kernel<false>, 1);
      add_exact("shared, + 1", shared_updates_kernel<true>, 1);
    }
    add_lossy("all plain", 0);
    add_lossy("half plain, half atomic", 1);
    add_lossy("all atomic", 2);
  }
  return {speed, losses};
}

} // namespace lab
