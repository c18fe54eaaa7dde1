// Scan across ranks. Each reduces its shard, all gather all totals, and each scans its shard with the fold of the
// earlier totals joined to its first element. No one needs the last rank's total, and nothing comes before the first.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/distributed/communicator.cuh>
#include <gpuprim/distributed/policy.cuh>
#include <gpuprim/distributed/reduce.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/scan.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Source, class T, class Op>
struct after_earlier_shards {
  Source source;
  const maybe<T>* earlier;
  Op op;

  __device__ T operator()(index_t i) const {
    const T element = source[i];
    return i == 0 && earlier->present ? op(earlier->value, element) : element;
  }
};

template <class Local, class Source, class Out, class T, class Op>
void run_scan(across_ranks<Local> strategy, gpu_call& call, Source source, const device_size& size, Out out,
              const T* init, scan_kind kind, Op op) {
  const nccl_link& link = strategy.link;
  const scratch<maybe<T>> totals(call, link.ranks());
  maybe<T>* const own = totals.data() + link.rank();
  detail::reduce_shard(strategy.local, call, source, link.rank() + 1 < link.ranks() ? size.most() : 0, own, op);
  link.all_gather(call, totals.data(), 1);
  if (size.most() == 0) {
    return;
  }
  if (link.rank() == 0) {
    detail::run_scan(strategy.local, call, source, size, out, init, kind, op);
    return;
  }

  maybe<T>* const earlier = own; // this rank's total has been sent, so its place is free
  detail::for_each_index(call, 1, fold_totals<T, maybe<T>*, Op>{totals.data(), link.rank(), {}, earlier, op});
  const auto elements = detail::computed_by<T>(after_earlier_shards<Source, T, Op>{source, earlier, op});
  detail::run_scan(strategy.local, call, detail::source_of<T>(elements), size, out, init, kind, op);
  if (kind == scan_kind::exclusive) { // its first output does not depend on its first element
    detail::for_each_index(call, 1, fold_totals<T, Out, Op>{earlier, 1, detail::maybe_from(init), out, op});
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
