// The host's side of a split: its windows, tiles and scratch, and the launches of its two kernels.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/divisor.cuh>
#include <gpuprim/device/shared_sums.cuh>
#include <gpuprim/histogram/bins_access.cuh>
#include <gpuprim/histogram/image.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/histogram/split.cuh>
#include <gpuprim/histogram/split_sums.cuh>
#include <gpuprim/histogram/window_sums.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/card.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// An image has no iterator, and a split of bytes would take more scratch than its input.
template <class Job, class Partial = typename Job::partial_type>
inline constexpr bool can_split_v =
    sizeof(Partial) <= 64 && alignof(Partial) <= widest_access &&
    !std::is_same_v<decltype(Job::samples), image_samples<typename Job::sample_type>> &&
    split_samples<Job>::record_bytes <
        size_of<typename Job::sample_type> + (Job::is_weighted ? size_of<typename Job::weight_type> : 0);

struct split_tuning {
  static constexpr int least_windows = 32;
  static constexpr int largest_tile = 24 * 1024;
  static constexpr int tiles_per_multiprocessor = 2;        // at least, unless they would be tiny
  static constexpr index_t most_samples = index_t{1} << 28; // at a time
  static constexpr int least_tiles_at_a_time = 8;           // for each multiprocessor
};

template <class Job>
class split_histogram {
  using samples = split_samples<Job>;
  using partial = typename Job::partial_type;
  using storage = split_storage<samples::threads>;

public:
  split_histogram(gpu_call& call, const Job& job)
      : call_(call), job_(job), windows_(choose_windows()), tile_size_(choose_tile_size()), tiles_(choose_tiles()),
        memory_(call, tiles_ > 0 ? bytes_for(tiles_) : 0) {}

  // Null if there can be no split. A kernel of the caller's must start it.
  [[nodiscard]] split_summary* summary() const { return reinterpret_cast<split_summary*>(memory_.data()); }

  template <class Bins>
  void run(const Bins& bins) const {
    unsigned char* const places = memory_.data() + summary_bytes;
    unsigned char* const weights = places + tiles_ * tile_size_ * size_of<std::uint16_t>;
    unsigned char* const starts = weights + tiles_ * tile_size_ * samples::weight_bytes;
    const samples split{small_divisor(windows_.count),
                        tile_size_,
                        summary(),
                        reinterpret_cast<std::uint16_t*>(starts),
                        reinterpret_cast<std::uint16_t*>(places),
                        reinterpret_cast<typename samples::weight*>(weights)};
    for (index_t first = 0; first < job_.size; first += tiles_ * tile_size_) {
      if (first > 0) {
        call_.clear(memory_.data() + offsetof(split_summary, samples_of), sizeof(split_summary::samples_of));
      }
      run_slice(job_.slice(first, min_of(job_.size - first, tiles_ * tile_size_)), bins, split);
    }
  }

private:
  static constexpr index_t summary_bytes = round_up(size_of<split_summary>, line_bytes);

  gpu_call& call_;
  const Job& job_;
  bin_windows windows_;
  int tile_size_;
  index_t tiles_; // of a slice of the input; 0 if there can be no split
  optional_scratch memory_;

  // Their count suits the multiprocessors, should all have equally many samples.
  [[nodiscard]] bin_windows choose_windows() const {
    const index_t room = call_.max_shared_bytes() - index_t{samples::line_bins} * shared_sums<partial>::cell_bytes;
    bin_windows windows = detail::windows_for<partial>(job_.bin_count, room); // NOLINT(misc-const-correctness)
    const int multiprocessors = call_.multiprocessors();
    const int least =
        max_of(max_of(windows.count, 2),
               atomic_adder<typename Job::sum_type>::in_hardware ? int{split_tuning::least_windows} : multiprocessors);
    windows.count =
        least < multiprocessors ? multiprocessors / (multiprocessors / least) : round_up(least, multiprocessors);
    windows.size = static_cast<unsigned>(round_up(divide_up(job_.bin_count, windows.count), samples::line_bins));
    return windows;
  }

  // A whole number of for_each_bin's tiles, unless the card has no room for one.
  [[nodiscard]] int choose_tile_size() const {
    constexpr int loaded = samples::threads * elements_in(tile_bytes_per_thread, max_of(samples::weight_bytes, 4));
    const auto samples_in = [](int room) { return (room - size_of<storage>) / samples::staged_bytes; };
    const int for_two_blocks = samples_in(detail::shared_bytes_for_two_blocks(call_));
    const int fitting = for_two_blocks >= 2 * loaded ? for_two_blocks : samples_in(call_.max_shared_bytes());
    const int unit = fitting >= loaded ? loaded : samples::threads;
    const index_t spread = job_.size / call_.multiprocessors() / split_tuning::tiles_per_multiprocessor + 1;
    return unit * static_cast<int>(min_of<index_t>(min_of(fitting, int{split_tuning::largest_tile}) / unit,
                                                   divide_up(spread, unit)));
  }

  [[nodiscard]] index_t bytes_for(index_t tiles) const {
    return summary_bytes + tiles * (tile_size_ * samples::record_bytes + (windows_.count + 1) * size_of<std::uint16_t>);
  }

  [[nodiscard]] index_t choose_tiles() const {
    if (windows_.count >= split_summary::most_windows) {
      return 0;
    }
    const auto allowed = static_cast<index_t>(
        min_of<std::size_t>(call_.optional_bytes(), max_of(job_.input_bytes(), detail::promised_scratch(0))));
    const index_t wanted = divide_up(min_of(job_.size, index_t{split_tuning::most_samples}), tile_size_);
    const index_t tiles = min_of(wanted, (allowed - bytes_for(0)) / (bytes_for(1) - bytes_for(0)));
    return tiles >= min_of<index_t>(wanted, split_tuning::least_tiles_at_a_time * call_.multiprocessors()) ? tiles : 0;
  }

  template <class Bins>
  void run_slice(const Job& slice, const Bins& bins, const samples& split) const {
    const auto tiles = static_cast<int>(divide_up(slice.size, tile_size_));
    const int shared_bytes = size_of<storage> + tile_size_ * samples::staged_bytes;
    const int resident = call_.multiprocessors() * min_of(detail::blocks_in_shared_memory(call_, shared_bytes), 2);
    const unsigned copy_bits = log2_of(min_of(storage::counter_count / (windows_.count + 1), int{warp_size}));
    bins_access::with_rule<typename Job::sample_type>(bins, [&](auto rule) {
      detail::launch(call_, split_kernel<Job, decltype(rule)>,
                     {min_of(tiles, resident), samples::threads, static_cast<std::size_t>(shared_bytes)}, slice, rule,
                     split, copy_bits);
    });

    const int even_blocks = windows_.count * max_of(call_.multiprocessors() / windows_.count, 1);
    const index_t per_block = divide_up(slice.size, even_blocks);
    bin_windows windows = windows_; // NOLINT(misc-const-correctness): some sums get copies
    if constexpr (needs_copies_v<Job>) {
      windows.add_copies<partial>(window_threads<partial>, per_block, call_.max_shared_bytes());
    }
    detail::launch(call_, split_sums_kernel<Job>,
                   {even_blocks + windows_.count, window_threads<partial>,
                    max_of<std::size_t>(windows.bytes<partial>() + (Job::is_weighted ? 0 : sizeof(unsigned)), 1024),
                    true},
                   slice, split, tiles, static_cast<unsigned>(per_block), windows, zero<partial>());
  }
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
