// Reduce and scan across a warp or a block, for any trivially copyable type and any associative operator.
//
// The first `count` ranks hold a value. The operator sees only those, in their order, and the others' results mean
// nothing.
#pragma once

#include <gpuprim/device/block.cuh>
#include <gpuprim/support/accumulator.cuh>

namespace gpuprim {
namespace detail {

template <class T>
struct not_deduced {
  using type = T;
};
template <class T>
using like = typename not_deduced<T>::type;

// Whether Op is a standard operator that computes in T. Ours then stands in, since std::plus is no device function.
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

/// shuffle(value, source [, lanes]): the value that lane `source`, modulo 32, holds. All of the mask `lanes` call it.
using detail::shuffle;

// The first `count` lanes must make these three calls. The others may, if they exist.

/// The result is in lane 0.
template <class T, class Op = detail::plus>
__device__ T warp_reduce(const T& value, Op op = {}, int count = detail::warp_size) {
  return detail::any_warp::reduce(value, count, detail::operator_on<T>(op));
}

template <class T, class Op = detail::plus>
__device__ T warp_inclusive_scan(const T& value, Op op = {}, int count = detail::warp_size) {
  return detail::any_warp::inclusive_scan(value, count, detail::operator_on<T>(op));
}

template <class T, class Op = detail::plus>
__device__ T warp_exclusive_scan(const T& value, const detail::like<T>& init, Op op = {},
                                 int count = detail::warp_size) {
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
  __device__ static shuffle_block<T, Threads, any_block> take_over(block_workspace<T, Threads>& workspace) {
    __syncthreads(); // the last call has read it
    return {*reinterpret_cast<typename shuffle_block<T, Threads, any_block>::storage*>(workspace.bytes_)};
  }
};

// All threads must make these three calls, with one `count`, from 1 up.

/// The result is in thread 0.
template <class T, int Threads, class Op = detail::plus>
__device__ T block_reduce(block_workspace<T, Threads>& workspace, const detail::like<T>& value, Op op = {},
                          int count = Threads) {
  return detail::workspace_access::take_over(workspace).reduce(value, count, detail::operator_on<T>(op));
}

/// If given, `*total` becomes the fold of all the values, in every thread.
template <class T, int Threads, class Op = detail::plus>
__device__ T block_inclusive_scan(block_workspace<T, Threads>& workspace, const detail::like<T>& value, Op op = {},
                                  int count = Threads, detail::like<T>* total = nullptr) {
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

/// The same. `init` is no part of the total.
template <class T, int Threads, class Op = detail::plus>
__device__ T block_exclusive_scan(block_workspace<T, Threads>& workspace, const detail::like<T>& value,
                                  const detail::like<T>& init, Op op = {}, int count = Threads,
                                  detail::like<T>* total = nullptr) {
  const auto combine = detail::operator_on<T>(op);
  const detail::group_prefix<T> prefix = detail::workspace_access::take_over(workspace).scan(value, count, combine);
  const T result = prefix.before.present ? combine(init, prefix.before.value) : init;
  if (total != nullptr) {
    *total = prefix.total;
  }
  return result;
}

} // namespace gpuprim
