// What the kernels of the tuned merges share: a tile in shared memory, of which each thread merges a stretch
// into its registers. Values stay behind meanwhile. Each key carries the place from which it came, and its value
// follows once, at the end.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/staging.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/ordering/merge_path.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// An odd number of items puts the stretches of neighbouring threads in different banks.
template <class Job>
struct merge_tuning {
  static constexpr int threads = 256;
  static constexpr int items = Job::widest_bytes <= 4    ? 17
                               : Job::widest_bytes <= 8  ? 11
                               : Job::widest_bytes <= 16 ? 9
                                                         : 3;
  static constexpr int size = threads * items;
  static constexpr int resident_blocks = Job::widest_bytes > 16                     ? 2
                                         : Job::widest_bytes > 8                    ? 3
                                         : Job::has_values || Job::widest_bytes > 4 ? 4
                                                                                    : 5;
};

// A sort of a single tile leaves the card idle, and ends sooner if more threads share it.
template <class Job>
struct lone_tile_job : Job {};

template <class Job>
struct merge_tuning<lone_tile_job<Job>> {
  static constexpr int threads = detail::large_block(512);
  static constexpr int items = Job::widest_bytes <= 8 ? 9 : Job::widest_bytes <= 16 ? 5 : 1;
  static constexpr int size = threads * items;
  static constexpr int resident_blocks = 1;
};

using tile_place = std::uint16_t;

template <class Job>
struct merge_storage {
  using tuning = merge_tuning<Job>;

  union {
    raw_array<typename Job::key, tuning::size> keys;
    raw_array<typename Job::value, tuning::size> values;
  };
  tile_place origins[Job::has_values ? tuning::size : 1];
};

// The elements of a tile in global memory: `left_count` from `left` on, and the rest from `right` on.
struct tile_source {
  index_t left;
  index_t right;
  int left_count;
  int count;
};

template <class Job>
struct block_merge {
  using key = typename Job::key;
  static constexpr int threads = merge_tuning<Job>::threads;
  static constexpr int items = merge_tuning<Job>::items;

  const Job& job;
  merge_storage<Job>& shared;
  raw_array<key, items> keys = {};
  int origins[items] = {};

  __device__ static int my_first() { return thread_index() * items; }

  __device__ void stage_keys(side from, const tile_source& source) const { stage(job.keys, from, source, shared.keys); }

  __device__ void prefetch_keys(side from, const tile_source& source) const {
    job.keys.read_runs(from, source.left, source.right, [&](auto left, auto right) {
      detail::prefetch(left, source.left_count);
      detail::prefetch(right, source.count - source.left_count);
    });
  }

  // Takes the items from `position` on. origin_at(place) is the origin of a key in shared memory.
  template <class OriginAt>
  __device__ void take_items(int position, int end, OriginAt origin_at) {
#pragma unroll
    for (int item = 0; item < items; ++item) {
      keys[item] = shared.keys[min_of(position + item, end - 1)];
      if constexpr (Job::has_values) {
        origins[item] = origin_at(min_of(position + item, end - 1));
      }
    }
  }

  __device__ void put_item(int item, int place) const {
    shared.keys[place] = keys[item];
    if constexpr (Job::has_values) {
      shared.origins[place] = static_cast<tile_place>(origins[item]);
    }
  }

  __device__ void put_items(int position, int end) const {
#pragma unroll
    for (int item = 0; item < items; ++item) {
      if (item < end - position) {
        put_item(item, position + item);
      }
    }
  }

  // Takes the merge's outputs from `position` on, and gives where the left run has then come to. There is no branch in
  // it: past the end of a run, the last key is compared again, and the answer ignored.
  template <class OriginAt>
  __device__ int merge(const run_pair<int>& runs, int position, int left, OriginAt origin_at) {
    int right = runs.right_at(position, left);
    const int last = runs.end - 1;
    key left_key = shared.keys[min_of(left, last)];
    key right_key = shared.keys[min_of(right, last)];
#pragma unroll
    for (int item = 0; item < items; ++item) {
      const bool is_less = job.order(right_key, left_key);
      // NOLINTNEXTLINE(readability-implicit-bool-conversion): && and || would branch
      const bool takes_right = (right <= last) & ((left >= runs.middle) | is_less);
      const int taken = takes_right ? right : left;
      keys[item] = detail::either(takes_right, right_key, left_key);
      if constexpr (Job::has_values) {
        origins[item] = origin_at(min_of(taken, last));
      }
      const key next = shared.keys[min_of(taken + 1, last)];
      left_key = detail::either(takes_right, left_key, next);
      right_key = detail::either(takes_right, next, right_key);
      left = takes_right ? left : taken + 1;
      right = takes_right ? taken + 1 : right;
    }
    return left;
  }

  // Writes the tile as it is in shared memory, and the values of its origins. The whole block calls this.
  __device__ void write_out([[maybe_unused]] side from, const tile_source& source, side to, index_t first) const {
    job.keys.write(to, [&](auto out) {
      if constexpr (Job::may_store_in_bulk) {
        if (detail::try_bulk_store(out + first, shared.keys.items, source.count, thread_index(),
                                   [] { __syncthreads(); })) {
          return;
        }
      }
      __syncthreads();
      if constexpr (!Job::may_store_in_bulk && copies_bytes_v<decltype(out), const key*>) {
        if (detail::is_aligned(out + first, widest_access) && source.count * size_of<key> % widest_access == 0) {
          detail::copy_whole_words<threads>(out + first, shared.keys.items, source.count, thread_index());
          return;
        }
      }
      const auto mine = out + (first + thread_index());
      for_my_stripes(source.count,
                     [&](int item, int place) { detail::store(mine, item * threads, shared.keys[place]); });
    });
    if constexpr (Job::has_values) {
      __syncthreads();
      stage(job.values, from, source, shared.values);
      job.values.write(to, [&](auto out) {
        const auto mine = out + (first + thread_index());
        for_my_stripes(source.count, [&](int item, int place) {
          detail::store(mine, item * threads, shared.values[shared.origins[place]]);
        });
      });
    }
    __syncthreads();
  }

private:
  // Neighbouring threads take neighbouring places, as global memory wants it.
  template <class Visit>
  __device__ static void for_my_stripes(int count, Visit visit) {
    const int rest = count - thread_index();
#pragma unroll
    for (int item = 0; item < items; ++item) {
      if (item * threads < rest) {
        visit(item, item * threads + thread_index());
      }
    }
  }

  // Calls visit(item, an iterator to its element) for each of this thread's stripes.
  template <class Left, class Right, class Visit>
  __device__ static void for_my_sources(Left left, Right right, const tile_source& source, Visit visit) {
    const auto my_left = left + thread_index();
    const auto my_right = right + (thread_index() - source.left_count);
    const int left_rest = source.left_count - thread_index();
    const int rest = source.count - thread_index();
#pragma unroll
    for (int item = 0; item < items; ++item) {
      if (item * threads < left_rest) {
        visit(item, my_left + item * threads);
      } else if (item * threads < rest) {
        visit(item, my_right + item * threads);
      }
    }
  }

  template <class Column, class T, int Length>
  __device__ static void stage(const Column& elements, side from, const tile_source& source,
                               raw_array<T, Length>& staged) {
    T* const mine = staged.items + thread_index();
    elements.read_runs(from, source.left, source.right, [&](auto left, auto right) {
      constexpr bool is_word = sizeof(T) == alignof(T) && sizeof(T) >= 4 && sizeof(T) <= widest_access;
      if constexpr (is_word && copies_bytes_v<T*, decltype(left)> && copies_bytes_v<T*, decltype(right)>) {
        for_my_sources(left, right, source,
                       [&](int item, const T* in) { detail::start_word_load(mine + item * threads, in); });
      } else {
        raw_array<T, items> loaded; // so that all loads are in flight at once
        for_my_sources(left, right, source,
                       [&](int item, auto in) { loaded[item] = detail::convert<T>(detail::load(in, 0)); });
        for_my_stripes(source.count, [&](int item, int place) { staged[place] = loaded[item]; });
      }
    });
    pending_load{}.finish();
  }
};

struct own_place {
  __device__ int operator()(int place) const { return place; }
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
