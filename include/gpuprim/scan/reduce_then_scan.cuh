// Reduce-then-scan, for groups that are blocks or warps. Each group owns one contiguous share of the input.
//
//   1. Every group folds its share to a total.
//   2. One group scans those totals, which gives each share the fold of all before it.
//   3. Every group scans its share, tile by tile, starting from that.
#pragma once

#include <gpuprim/device/fold.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/scan/step.cuh>
#include <gpuprim/support/accumulator.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Groups::group is the kind of group and Groups::mine() the calling thread's; Groups::threads of them form a block.
template <class Groups>
__device__ int group_index() {
  return static_cast<int>(grid_rank() / Groups::group::size);
}

template <class Groups, class Source, class T, class Op>
__global__ void __launch_bounds__(Groups::threads)
    fold_shares_kernel(Source source, index_t size, int shares, T* totals, Op op) {
  const share part{group_index<Groups>(), shares};
  if (part.index < shares) {
    const T total = detail::fold_share_in_order<typename Groups::shape>(Groups::mine(), source, size, part, op);
    if (Groups::group::rank() == 0) {
      totals[part.index] = total;
    }
  }
}

// `through[i]` is the fold of init and the shares up to and including i.
template <class Groups, class Source, class Out, class T, class Op>
__global__ void __launch_bounds__(Groups::threads)
    scan_shares_kernel(Source source, index_t size, int shares, const T* through, Out out, maybe<T> init,
                       scan_kind kind, Op op) {
  using layout = typename fold_tiling<typename Groups::shape, Groups::group::size, Source, Op, true>::layout;
  const share part{group_index<Groups>(), shares};
  if (part.index >= shares) {
    return;
  }
  const auto group = Groups::mine();
  const int rank = group.rank();
  const index_range stretch = detail::stretch_of<layout>(part, size);

  maybe<T> carry = part.index == 0 ? init : maybe<T>{through[part.index - 1], true};
  for (index_t first = stretch.begin; first < stretch.end; first += layout::size) {
    detail::with_tile_count<layout>(size - first, [&](auto count) {
      const auto items = detail::load_tile<layout>(source.elements + first, rank, count);
      const maybe<T> mine = detail::fold_items<layout>(source, items, rank, count, op);
      const auto prefix = group.scan(mine.value, detail::ranks_in_use<layout>(size - first), op);

      maybe<T> running = carry;
      running.append(prefix.before, op);
      detail::store_tile<layout>(out + first, rank, count, [&](int item) {
        return detail::scan_step(running, source.lift(items.get(item)), kind, op);
      });
      carry.append(prefix.total, op);
    });
  }
}

template <class Groups, class Source, class Out, class T, class Op>
void reduce_then_scan(gpu_call& call, Source input, index_t size, Out out, const T* init, scan_kind kind, Op op) {
  using tiling = fold_tiling<typename Groups::shape, Groups::group::size, Source, Op, true>;
  using totals_source = source<T, const T*>;
  const auto grid_for = [](int groups) {
    return grid{divide_up(groups * Groups::group::size, Groups::threads), Groups::threads, Groups::shared_bytes};
  };
  const int shares = tiling::share_count(size, call.multiprocessors() * Groups::per_multiprocessor);
  const scratch<T> totals(call, shares > 1 ? shares : 0);

  if (shares > 1) {
    detail::launch(call, fold_shares_kernel<Groups, Source, T, Op>, grid_for(shares), input, size, shares,
                   totals.data(), op);
    detail::launch(call, scan_shares_kernel<Groups, totals_source, T*, T, Op>, grid_for(1),
                   totals_source{totals.data(), {}}, shares, 1, nullptr, totals.data(), detail::maybe_from(init),
                   scan_kind::inclusive, op);
  }
  detail::launch(call, scan_shares_kernel<Groups, Source, Out, T, Op>, grid_for(shares), input, size, shares,
                 totals.data(), out, detail::maybe_from(init), kind, op);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
