// The primitives across GPUs and machines, on your NCCL communicator. Link gpuprim::distributed, or -lnccl.
//
//   float sum = gpuprim::distributed::reduce(comm, shard.begin(), shard.end());
//   gpuprim::distributed::inclusive_scan(gpuprim::tuned.on(stream), comm, in, in + n, out);
//   gpuprim::distributed::reduce({comm, 30s}, shard.begin(), shard.end());   // throws if a rank is gone
//
// - A call takes ([policy,] comm, ...) and then the single-GPU arguments, for this rank's shard. Shards are in rank
//   order, and may be uneven or empty.
// - Every rank makes the same calls in the same order, outside any NCCL group, with the same init, operator and bins.
// - The result is that of the concatenated shards. Of a reduce or histogram, every rank gets all of it.
#pragma once

#include <gpuprim/base/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/nvtx.cuh>
#include <gpuprim/distributed/communicator.cuh>
#include <gpuprim/distributed/histogram.cuh>
#include <gpuprim/distributed/policy.cuh>
#include <gpuprim/distributed/reduce.cuh>
#include <gpuprim/distributed/scan.cuh>
#include <gpuprim/distributed/shards.cuh>
#include <gpuprim/distributed/transpose.cuh>
#include <gpuprim/histogram.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/reduce.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/scan.cuh>

namespace gpuprim::distributed {
inline namespace GPUPRIM_ABI {

// Defines function([policy,] comm, the arguments of gpuprim::function...).
#define GPUPRIM_ACROSS_RANKS(function)                                                                                 \
  template <class Policy, class... Arguments, GPUPRIM_REQUIRES(is_policy_v<Policy>)>                                   \
  auto function(const Policy& policy, const communicator& comm, Arguments... arguments) {                              \
    return gpuprim::function(detail::across(policy, comm), arguments...);                                              \
  }                                                                                                                    \
  template <class... Arguments>                                                                                        \
  auto function(const communicator& comm, Arguments... arguments) {                                                    \
    return gpuprim::function(detail::across(tuned, comm), arguments...);                                               \
  }

/// Returns the reduce of all shards, with the same bits on every rank. `init` is used once.
GPUPRIM_ACROSS_RANKS(reduce)
/// Writes that to every rank's *out.
GPUPRIM_ACROSS_RANKS(reduce_into)
/// Returns the reduce of unary(x[i]) over all shards.
GPUPRIM_ACROSS_RANKS(transform_reduce)
/// Writes that to every rank's *out.
GPUPRIM_ACROSS_RANKS(transform_reduce_into)
/// Writes this rank's part of the inclusive scan of all shards.
GPUPRIM_ACROSS_RANKS(inclusive_scan)
/// Writes this rank's part of the exclusive scan of all shards.
GPUPRIM_ACROSS_RANKS(exclusive_scan)
/// Gives every rank the counts of all shards.
GPUPRIM_ACROSS_RANKS(histogram)
/// Gives every rank the sums of all shards.
GPUPRIM_ACROSS_RANKS(weighted_histogram)
/// Gives every rank the totals of all shards, bin by bin. `init` is used once in each.
GPUPRIM_ACROSS_RANKS(reduce_by_bin)
#undef GPUPRIM_ACROSS_RANKS

/// `rows` and `cols` are those of the whole matrix. `in` has this rank's shard_of its rows, and `out` gets its
/// shard_of the rows of the transpose. Returns the end of that.
template <class Policy, class In, class Out, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out transpose(const Policy& policy, const communicator& comm, In in, Out out, std::int64_t rows, std::int64_t cols) {
  GPUPRIM_NVTX_RANGE();
  const auto all = detail::across(policy, comm);
  return detail::transpose_across(all, in, out,
                                  detail::partition::even(detail::checked_count("rows", rows), all.link.ranks()),
                                  detail::partition::even(detail::checked_count("cols", cols), all.link.ranks()));
}

/// The same for any shards: rank r has `rows_in[r]` rows of the matrix, and gets `rows_out[r]` rows of the transpose.
template <class Policy, class In, class Out, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out transpose(const Policy& policy, const communicator& comm, In in, Out out, const std::vector<std::int64_t>& rows_in,
              const std::vector<std::int64_t>& rows_out) {
  GPUPRIM_NVTX_RANGE();
  const auto all = detail::across(policy, comm);
  return detail::transpose_across(all, in, out, detail::partition::of_sizes("rows_in", rows_in, all.link.ranks()),
                                  detail::partition::of_sizes("rows_out", rows_out, all.link.ranks()));
}

/// Either of those two, under `tuned`.
template <class In, class Out, class Rows, class Cols>
Out transpose(const communicator& comm, In in, Out out, const Rows& rows, const Cols& cols) {
  return distributed::transpose(tuned, comm, in, out, rows, cols);
}

/// cudaStreamSynchronize for a stream that holds calls on `comm`. It throws where that would hang.
inline void wait(const communicator& comm, cudaStream_t stream) {
  detail::nccl_link(comm).wait_for(detail::stream_of({stream, true, {}}));
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::distributed

#endif
