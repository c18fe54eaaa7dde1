// A block finds the k least of many different integers, in order, and sorts only a few of them.
//
//   groups     [7 2 9] [8 6 5] [1 4 3]       the least two
//   least       2       5       1            the second of those, 2, is a limit: k entries are known not to exceed it
//   sample      2               1            all entries within the limit, which are then ranked
//
// Should the sample overflow, its own k-th gives a lower limit, and the entries are read again.
//
// Cost: two reads of the entries, and comparisons of all pairs of groups and of the sample, each a small multiple of k.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/thread.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct least_tuning {
  static constexpr int most_threads = detail::large_block(1024);
  static constexpr int most_k = min_of(most_threads / 2, 256);
  static constexpr int sample_size = most_threads;
  static constexpr int batch = 8; // loads that a thread has in flight

  // A block needs at least a thread for each group.
  static int group_bits(int k) { return detail::log2_rounded_up(max_of(k + k / 2, warp_size)); }
};

// The entry that a group takes from a run with one for each. The runs are shuffled differently, or entries with a
// period, such as the columns of a table, could put all the least in a few groups.
__host__ __device__ inline unsigned entry_of_group(unsigned run_and_group, int group_bits) {
  return run_and_group ^ ((run_and_group >> group_bits) * 0x9E3779B9U >> (32 - group_bits));
}

template <class Entry>
struct least_storage {
  alignas(widest_access) Entry sample[least_tuning::sample_size];
  Entry least[least_tuning::most_k];
  unsigned sampled;
};

template <class Entry>
struct block_least {
  static constexpr Entry none = ~Entry{0}; // may be repeated, and is never chosen

  least_storage<Entry>& shared;
  int k;
  int group_bits;

  // Gives thread i the i-th least of entry_at(0) to entry_at(count - 1), or none. The whole block calls this.
  template <class EntryAt>
  __device__ Entry find(unsigned count, EntryAt entry_at) const {
    Entry my_least = none;
    for_my_entries(count, entry_at, [&](Entry entry) { my_least = min_of(my_least, entry); });
    rank_groups(my_least);
    for (bool has_overflowed = true; has_overflowed;) {
      const Entry limit = min_of<Entry>(shared.least[k - 1], none - 1);
      if (my_least <= limit) {
        for_my_entries(count, entry_at, [&](Entry entry) {
          if (entry <= limit) {
            add_to_sample(entry);
          }
        });
      }
      __syncthreads();
      has_overflowed = shared.sampled > least_tuning::sample_size;
      rank_sample(static_cast<int>(min_of<unsigned>(shared.sampled, least_tuning::sample_size)));
    }
    return thread_index() < k ? shared.least[thread_index()] : none;
  }

private:
  template <class EntryAt, class Visit>
  __device__ void for_my_entries(unsigned count, EntryAt entry_at, Visit visit) const {
    constexpr int batch = least_tuning::batch;
    for (unsigned first = thread_index(); first >> group_bits << group_bits < count; first += batch * block_size()) {
      Entry loaded[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        const unsigned index = detail::entry_of_group(first + i * block_size(), group_bits);
        loaded[i] = entry_at(min_of(index, count - 1)) | (index < count ? 0 : none);
      }
#pragma unroll
      for (const Entry entry : loaded) {
        visit(entry);
      }
    }
  }

  __device__ void add_to_sample(Entry entry) const {
    if (const unsigned place = atomicAdd(&shared.sampled, 1U); place < least_tuning::sample_size) {
      shared.sample[place] = entry;
    }
  }

  __device__ void rank_groups(Entry my_least) const {
    const int groups = 1 << group_bits;
    shared.sample[thread_index()] = my_least;
    __syncthreads();
    if (thread_index() < groups) {
      for (int member = thread_index() + groups; member < block_size(); member += groups) {
        my_least = min_of(my_least, shared.sample[member]);
      }
      shared.sample[thread_index()] = my_least;
    }
    rank_sample(groups);
  }

  // Puts the sample's least in order, and empties it.
  __device__ void rank_sample(int size) const {
    if (thread_index() < k) {
      shared.least[thread_index()] = none;
    }
    __syncthreads();
    for (int mine = thread_index(); mine < size; mine += block_size()) {
      const Entry entry = shared.sample[mine];
      int rank = 0;
#pragma unroll 8
      for (int other = 0; other < size; ++other) {
        rank += shared.sample[other] < entry ? 1 : 0;
      }
      if (rank < k && entry != none) {
        shared.least[rank] = entry;
      }
    }
    if (thread_index() == 0) {
      shared.sampled = 0;
    }
    __syncthreads();
  }
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
