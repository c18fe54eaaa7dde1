// A block working together, in two ways, each with the collectives of warp_group. All threads must make each call.
#pragma once

#include <gpuprim/device/warp.cuh>

namespace gpuprim::detail {

// Every step goes through shared memory.
template <class T, int Threads>
struct tree_block {
  static constexpr int size = Threads;
  using storage = raw_array<T, Threads>;

  storage& values;

  __device__ static int rank() { return thread_index(); }

  template <class Op>
  __device__ T reduce(T value, int count, const Op& op) const {
    // Neighbours pair up, which keeps the order. Their results move to the front, which keeps warps whole.
    for (; count > 1; count = divide_up(count, 2)) {
      put(value, count);
      const int left = 2 * rank();
      if (left + 1 < count) {
        value = op(values[left], values[left + 1]);
      } else if (left < count) {
        value = values[left];
      }
    }
    return value;
  }

  template <class Op>
  __device__ group_prefix<T> scan(T value, int count, const Op& op) const {
    put(value, count);
    for (int distance = 1; distance < count; distance *= 2) {
      if (rank() >= distance && rank() < count) {
        value = op(values[rank() - distance], value);
      }
      put(value, count);
    }
    const bool has_before = rank() > 0 && rank() < count;
    return {{values[has_before ? rank() - 1 : 0], has_before}, values[count - 1]};
  }

private:
  __device__ void put(const T& value, int count) const {
    __syncthreads(); // the last values have been read
    if (rank() < count) {
      values[rank()] = value;
    }
    __syncthreads();
  }
};

// Warps work in registers, and only their totals meet in shared memory. Reusing the storage needs a barrier first.
template <class T, int Threads, class Block = own_block>
struct shuffle_block {
  static constexpr int size = Threads;
  static constexpr int warps = divide_up(Threads, warp_size);
  static constexpr int most_warps_for_one_thread = 8; // whose totals it folds sooner than a warp would
  using warp = warp_of<Block>;
  using storage = raw_array<T, warps>;

  storage& warp_totals;

  __device__ static int rank() { return Block::thread(); }

  template <class Op>
  __device__ T reduce(const T& value, int count, const Op& op) const {
    return reduce_warps(warp::reduce(value, lanes_in_use(count), op), divide_up(count, warp_size), op);
  }

  // Folds the values in lane 0 of the first `warp_count` warps. The result is in rank 0.
  template <class Op>
  __device__ T reduce_warps(const T& warp_total, int warp_count, const Op& op) const {
    put(warp_total);
    T total = warp_total;
    if constexpr (warps <= most_warps_for_one_thread) {
      for (int next = 1; next < warps && next < warp_count && rank() == 0; ++next) {
        total = op(total, warp_totals[next]);
      }
    } else if (my_warp() == 0) {
      total = warp::template reduce<warps>(warp_totals[warp::rank() % warps], warp_count, op);
    }
    return total;
  }

  template <class Op>
  __device__ group_prefix<T> scan(const T& value, int count, const Op& op) const {
    const int lanes = lanes_in_use(count);
    const T through = warp::inclusive_scan(value, lanes, op);
    const maybe<T> in_warp{warp::from_lane(through, warp::rank() - 1, lanes), warp::rank() > 0 && warp::rank() < lanes};
    group_prefix<T> in_block = scan_warps(through, count, op);
    in_block.before.append(in_warp, op);
    return in_block;
  }

  // From each lane's inclusive prefix in its warp, the fold of the earlier warps.
  template <class Op>
  __device__ group_prefix<T> scan_warps(const T& through, int count, const Op& op) const {
    put(through, lanes_in_use(count) - 1);
    group_prefix<T> in_block{{}, warp_totals[0]};
    for (int next = 1; next < warps && next * warp_size < count; ++next) {
      if (next == my_warp()) {
        in_block.before = {in_block.total, true};
      }
      in_block.total = op(in_block.total, warp_totals[next]);
    }
    return in_block;
  }

  // The first test lets the compiler see that a full block has whole warps.
  __device__ static int lanes_in_use(int count) {
    return count == warps * warp_size ? warp_size : min_of(count - my_warp() * warp_size, int{warp_size});
  }

private:
  __device__ static int my_warp() { return static_cast<int>(static_cast<unsigned>(rank()) / warp_size); }

  __device__ void put(const T& warp_total, int lane = 0) const {
    if (warp::rank() == lane) {
      warp_totals[my_warp()] = warp_total;
    }
    __syncthreads();
  }
};

} // namespace gpuprim::detail
