// Reduce across ranks. Each reduces its shard, all gather all totals, and each folds those in rank order.
// NCCL's own all-reduce knows few operators, and keeps no order.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/distributed/communicator.cuh>
#include <gpuprim/distributed/policy.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/reduce.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>
#include <gpuprim/types/exact_sum.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// A shard's total must leave `init` out, but every strategy takes one. A standard operator gets its identity. None is
// known for any other, so that is wrapped to work on totals that may be empty.
template <class Op>
struct skip_empty {
  Op op;

  template <class T>
  __device__ maybe<T> operator()(maybe<T> left, const maybe<T>& right) const {
    left.append(right, op);
    return left;
  }
};

template <class Source>
struct lift_to_maybe {
  using element_type = typename Source::element_type;

  Source source;

  __device__ maybe<typename Source::value_type> operator()(const unboxed_t<element_type>& element) const {
    return {source.to_total(detail::convert<element_type>(element)), true};
  }
};

template <class T>
struct store_as_present {
  maybe<T>* total;

  __device__ void operator()(index_t /*index*/, const T& value) const { *total = {value, true}; }
};

template <class Local, class Source, class T, class Op>
void reduce_shard(Local local, gpu_call& call, Source source, index_t size, maybe<T>* total, Op op) {
  if (size == 0) {
    call.clear(total, sizeof(maybe<T>));
  } else if constexpr (is_exact_sum_v<T>) {
    detail::run_reduce(local, call, source, size, detail::sink_into(store_as_present<T>{total}), T{}, op);
  } else if constexpr (Op::kind != operation::unknown) {
    detail::run_reduce(local, call, source, size, detail::sink_into(store_as_present<T>{total}),
                       identity_of<T, Op::kind>(), op);
  } else {
    detail::run_reduce(local, call, detail::source_of<maybe<T>>(source.elements, lift_to_maybe<Source>{source}), size,
                       total, maybe<T>{}, combiner<maybe<T>, skip_empty<Op>, Op::commutes>{{op}});
  }
}

// Stores init op totals[0] op ... op totals[count - 1], as far as they are present.
template <class T, class Out, class Op>
struct fold_totals {
  const maybe<T>* totals;
  int count;
  maybe<T> init;
  Out out;
  Op op;

  __device__ void operator()(index_t /*index*/) const {
    maybe<T> all = init;
    for (int rank = 0; rank < count; ++rank) {
      all.append(totals[rank], op);
    }
    if constexpr (std::is_same_v<Out, maybe<T>*>) {
      *out = all;
    } else {
      detail::store(out, 0, all.value);
    }
  }
};

template <class Local, class Source, class Out, class T, class Op>
void run_reduce(across_ranks<Local> strategy, gpu_call& call, Source source, const device_size& size, Out out,
                const T& init, Op op) {
  const nccl_link& link = strategy.link;
  const scratch<maybe<T>> totals(call, link.ranks());
  detail::reduce_shard(strategy.local, call, source, size.most(), totals.data() + link.rank(), op);
  link.all_gather(call, totals.data(), 1);
  detail::for_each_index(call, 1, fold_totals<T, Out, Op>{totals.data(), link.ranks(), {init, true}, out, op});
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
