// A policy written outside the library, checked and timed beside the built-in ones.
//
// The idea: give each thread one contiguous stretch, as one would on a CPU. It keeps the operands in order with hardly
// any communication. But neighbouring lanes read far apart, and the table shows what that costs.
#include <gpuprim/compare.cuh>
#include <gpuprim/custom_policy.cuh>
#include <gpuprim/parts.cuh>
#include <gpuprim/reduce.cuh>

#include <thrust/device_vector.h>

#include <functional>
#include <iostream>

namespace {

constexpr int threads = 256;

template <class In, class T, class Op>
__global__ void fold_stretches(In in, std::int64_t size, std::int64_t each, T* block_totals, Op op) {
  __shared__ gpuprim::block_workspace<T, threads> workspace;
  const std::int64_t block_start = each * threads * blockIdx.x;
  const std::int64_t start = block_start + each * threadIdx.x;

  T total = in[start < size ? start : 0];
  for (std::int64_t i = start + 1; i < start + each && i < size; ++i) {
    total = op(total, in[i]);
  }
  const std::int64_t stretches_left = (size - block_start + each - 1) / each;
  total = gpuprim::block_reduce(workspace, total, op, stretches_left < threads ? stretches_left : threads);
  if (threadIdx.x == 0) {
    block_totals[blockIdx.x] = total;
  }
}

struct stretch_per_thread {
  static constexpr const char* name = "stretch_per_thread";

  template <class In, class Out, class T, class Op>
  static void reduce(gpuprim::strategy_call call, In in, std::int64_t size, Out out, T init, Op op) {
    const std::int64_t each = (size - 1) / (std::int64_t{call.multiprocessors()} * 4 * threads) + 1;
    const std::int64_t blocks = (size - 1) / (each * threads) + 1;
    const auto totals = call.scratch<T>(blocks);
    gpuprim::launch(call, fold_stretches<In, T, Op>, {blocks, threads}, in, size, each, totals.data(), op);
    gpuprim::reduce_into(gpuprim::tuned.on(call.stream()), totals.data(), totals.data() + blocks, out, init, op);
  }
};

} // namespace

int main() try {
  constexpr auto mine = gpuprim::make_policy<stretch_per_thread>(gpuprim::tuned);
  const thrust::device_vector<int> threes(100'000'001, 3);

  // Each policy has its own type, so the work is a generic lambda. nvcc allows no device lambda inside one of those, so
  // the device lambda is defined outside, and captured.
  const auto square = [] __device__(int x) { return x * x; };
  const auto sum_of_squares = [&](auto policy) {
    return gpuprim::transform_reduce(policy, threes.begin(), threes.end(), square, 7, std::plus<>{});
  };

  // The work returns its result, so the report also says whether the new policy is right.
  const auto report = gpuprim::compare(sum_of_squares, gpuprim::naive, gpuprim::shared_memory, gpuprim::warp_shuffle,
                                       gpuprim::tuned, mine);
  std::cout << report;
  return report.results_differ() ? 1 : 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
