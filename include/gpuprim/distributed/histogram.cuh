// Histogram across ranks. Each counts its shard, and NCCL adds the bins up. Sums of a type that it does not know are
// gathered, and added in rank order.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/distributed/communicator.cuh>
#include <gpuprim/distributed/policy.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/histogram.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/fill.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/scratch.cuh>

#include <optional>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Integers wrap alike with and without a sign.
template <class Sum>
constexpr std::optional<ncclDataType_t> nccl_type_for_sums() {
  if constexpr (std::is_integral_v<Sum> && (sizeof(Sum) == 4 || sizeof(Sum) == 8)) {
    return sizeof(Sum) == 4 ? ncclUint32 : ncclUint64;
  } else if constexpr (std::is_same_v<Sum, float> || std::is_same_v<Sum, double>) {
    return sizeof(Sum) == 4 ? ncclFloat32 : ncclFloat64;
  } else {
    return std::nullopt;
  }
}

template <class Sum>
struct add_ranks_bins {
  const Sum* all;
  int ranks;
  index_t bin_count;
  Sum* sums;

  __device__ void operator()(index_t bin) const {
    Sum sum = all[bin];
    for (int rank = 1; rank < ranks; ++rank) {
      sum = plus{}(sum, all[rank * bin_count + bin]);
    }
    sums[bin] = sum;
  }
};

template <class Local, class Job, class Bins>
void run_histogram(across_ranks<Local> strategy, gpu_call& call, const Job& job, const Bins& bins) {
  using sum = typename Job::sum_type;
  constexpr std::optional<ncclDataType_t> type = nccl_type_for_sums<sum>();
  const nccl_link& link = strategy.link;
  const scratch<sum> all(call, type ? 0 : link.ranks() * job.bin_count);
  if (job.size > 0) {
    detail::run_histogram(strategy.local, call, job, bins);
  }

  if constexpr (type.has_value()) {
    link.exchange(call, [&, known = *type](ncclComm_t comm, cudaStream_t stream) {
      return ncclAllReduce(job.sums, job.sums, job.bin_count, known, ncclSum, comm, stream);
    });
  } else {
    detail::copy_range(call, all.data() + link.rank() * job.bin_count, detail::as_input(job.sums), job.bin_count);
    link.all_gather(call, all.data(), job.bin_count);
    detail::for_each_index(call, job.bin_count, add_ranks_bins<sum>{all.data(), link.ranks(), job.bin_count, job.sums});
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
