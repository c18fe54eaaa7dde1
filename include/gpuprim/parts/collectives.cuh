// Reduce and scan across a warp or a block, for any trivially copyable type and any associative operator.
//
// The first `count` ranks hold a value. The operator sees only those, in their order, and the others' results mean
// nothing.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/block.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/traits.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim {
namespace detail {

// Whether Op is a standard operator that computes in T. Our own version then replaces it, since device code cannot
// call std::plus.
template <class T, class Op, class Operand = typename operator_traits<Op>::operand>
inline constexpr bool is_standard_on_v =
    operation_v<Op> != operation::unknown && is_number_v<T> && (std::is_void_v<Operand> || std::is_same_v<Operand, T>);

template <class T, class Op>
__device__ auto operator_on([[maybe_unused]] const Op& op) {
  if constexpr (is_standard_on_v<T, Op>) {
    return combiner<T, stand_in_t<Op, T>, true>{};
  } else {
    return combiner<T, Op, false>{op};
  }
}

using any_warp = warp_of<any_block>;

struct workspace_access;

} // namespace detail

/// Gives the value that lane `source`, modulo 32, holds. All lanes in the mask `lanes` must call it.
template <class T>
__device__ T shuffle(const T& value, int source, unsigned lanes = 0xffffffffU) {
  return detail::shuffle(value, source, lanes);
}

/// Gives lane 0 the total of the values. The first `count` lanes must call it; the others may, if they exist.
template <class T, class Op = default_plus>
__device__ T warp_reduce(const T& value, Op op = {}, int count = 32) {
  return detail::any_warp::reduce(value, count, detail::operator_on<T>(op));
}

/// Gives each lane the total of the values up to its own. It is called like warp_reduce.
template <class T, class Op = default_plus>
__device__ T warp_inclusive_scan(const T& value, Op op = {}, int count = 32) {
  return detail::any_warp::inclusive_scan(value, count, detail::operator_on<T>(op));
}

/// Gives each lane init op the values before its own. It is called like warp_reduce.
template <class T, class Op = default_plus>
__device__ T warp_exclusive_scan(const T& value, const non_deduced_t<T>& init, Op op = {}, int count = 32) {
  const int lane = detail::any_warp::rank();
  const T before = detail::any_warp::from_lane(gpuprim::warp_inclusive_scan(value, op, count), lane - 1, count);
  return lane > 0 && lane < count ? detail::operator_on<T>(op)(init, before) : init;
}

/// Declare one `__shared__` for a block of exactly Threads threads. Calls may share it with no barrier between them.
template <class T, int Threads>
class block_workspace {
  static_assert(Threads >= 1 && Threads <= 1024, "gpuprim: a block has 1 to 1024 threads");
  friend struct detail::workspace_access;

  alignas(T) unsigned char bytes_[sizeof(T) * detail::divide_up(Threads, detail::warp_size)];
};

struct detail::workspace_access {
  template <class T, int Threads>
  __device__ static block_group<T, Threads, any_block> take_over(block_workspace<T, Threads>& workspace) {
    __syncthreads(); // the last call has read it
    return {*reinterpret_cast<typename block_group<T, Threads, any_block>::storage*>(workspace.bytes_)};
  }
};

/// Gives thread 0 the total of the values. All threads must call it, with the same `count`, from 1 up.
template <class T, int Threads, class Op = default_plus>
__device__ T block_reduce(block_workspace<T, Threads>& workspace, const non_deduced_t<T>& value, Op op = {},
                          int count = Threads) {
  return detail::workspace_access::take_over(workspace).reduce(value, count, detail::operator_on<T>(op));
}

/// Gives each thread the total of the values up to its own. It is called like block_reduce. If `total` is given, every
/// thread gets the total of all the values there.
template <class T, int Threads, class Op = default_plus>
__device__ T block_inclusive_scan(block_workspace<T, Threads>& workspace, const non_deduced_t<T>& value, Op op = {},
                                  int count = Threads, non_deduced_t<T>* total = nullptr) {
  const auto combine = detail::operator_on<T>(op);
  const auto block = detail::workspace_access::take_over(workspace);
  const T in_warp = detail::any_warp::inclusive_scan(value, block.lanes_in_use(count), combine);
  const detail::group_prefix<T> prefix = block.scan_warps(in_warp, count, combine);
  const T result = prefix.before.present && block.rank() < count ? combine(prefix.before.value, in_warp) : in_warp;
  if (total != nullptr) {
    *total = prefix.total;
  }
  return result;
}

/// Gives each thread init op the values before its own. It is called like block_inclusive_scan, and `init` is no part
/// of `*total`.
template <class T, int Threads, class Op = default_plus>
__device__ T block_exclusive_scan(block_workspace<T, Threads>& workspace, const non_deduced_t<T>& value,
                                  const non_deduced_t<T>& init, Op op = {}, int count = Threads,
                                  non_deduced_t<T>* total = nullptr) {
  const auto combine = detail::operator_on<T>(op);
  const detail::group_prefix<T> prefix = detail::workspace_access::take_over(workspace).scan(value, count, combine);
  const T result = prefix.before.present ? combine(init, prefix.before.value) : init;
  if (total != nullptr) {
    *total = prefix.total;
  }
  return result;
}

} // namespace gpuprim
