// The work of a merge as the strategies see it: a sort_job whose two runs lie in different ranges. Indices count
// through the first range, and then through the second.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/ordering/block_merge.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/ordering/merge_path.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {

struct two_sizes {
  device_size first;
  device_size second;

  [[nodiscard]] index_t most() const { return first.most() + second.most(); }
  [[nodiscard]] bool are_known() const { return first.is_known() && second.is_known(); }

  [[nodiscard]] __host__ __device__ run_pair<index_t> runs_now() const {
    const index_t middle = first.now();
    return {0, middle, middle + second.now()};
  }
};

// It has the members of a column, but reads only its inputs and writes only its output, whatever the side.
template <class T, class In1, class In2, class Out>
struct merged_column {
  using value_type = T;
  static constexpr bool exists = true;
  static constexpr int bytes = size_of<T>;
  static constexpr bool reads_arrays = std::is_pointer_v<In1> && std::is_pointer_v<In2>;

  In1 first;
  In2 second;
  Out out;
  device_size first_size;

  template <class Use>
  __device__ void read_runs(side /*from*/, index_t left, index_t right, Use use) const {
    use(first + left, second + (right - first_size.now()));
  }

  template <class Use>
  __device__ void write(side /*to*/, Use use) const {
    use(out);
  }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  [[nodiscard]] __host__ __device__ T get(side /*from*/, index_t index) const {
    const index_t middle = first_size.now();
    if (index < middle) {
      return detail::convert<T>(detail::load(first, index));
    }
    return detail::convert<T>(detail::load(second, index - middle));
  }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void move(side from, index_t source, side /*to*/, index_t target) const {
    detail::store(out, target, get(from, source));
  }
};

// Beyond this, too few elements fit in a tile, and `tuned` takes the named policies' way.
inline constexpr int largest_merged_bytes = 64;

inline namespace GPUPRIM_ABI {

// No tile has to be sorted, so those of small keys can be longer than a sort's, and need fewer searches.
template <class Job>
struct two_range_job : Job {
  static constexpr bool may_store_in_bulk = true;
};

template <class Job>
struct merge_tuning<two_range_job<Job>> {
  static constexpr int threads = merge_tuning<Job>::threads;
  static constexpr bool is_light = !Job::has_values && Job::widest_bytes <= 4;
  static constexpr int items = !is_light ? merge_tuning<Job>::items : Job::widest_bytes == 4 ? 23 : 27;
  static constexpr int size = threads * items;
  // Only arrays of 4-byte numbers in a standard order get by with few registers.
  static constexpr bool is_plain =
      Job::widest_bytes == 4 && Job::order_type::is_by_bits && Job::keys_type::reads_arrays;
  static constexpr int resident_blocks = !is_light ? merge_tuning<Job>::resident_blocks : is_plain ? 6 : 4;
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
