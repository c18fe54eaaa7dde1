// The tuned radix sort: a survey of the digits (digit_survey.cuh), a pass for each that matters (radix_pass.cuh), and
// a copy home if those end elsewhere. Many wide keys may skip their low digits (finish_runs.cuh).
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/ordering/block_merge.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/card.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/sort/digit_plan.cuh>
#include <gpuprim/sort/digit_survey.cuh>
#include <gpuprim/sort/finish_runs.cuh>
#include <gpuprim/sort/intervals.cuh>
#include <gpuprim/sort/merge_sort.cuh>
#include <gpuprim/sort/radix_parts.cuh>
#include <gpuprim/sort/radix_pass.cuh>
#include <gpuprim/sort/tiles.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct radix_sort_tuning {
  static constexpr int long_tiles_per_multiprocessor = 6; // that an input must have to get them
  static constexpr int keys_per_multiprocessor_to_sample = 40'000;
  static constexpr int keys_per_counter = 4; // that a block of the survey must get, to pay for clearing and adding it
  static constexpr int copying_threads = 256;
  static constexpr int copying_blocks_per_multiprocessor = 32;
};

template <class Column>
__device__ void copy_column_home(const Column& elements, side from, const part_stretch& stretch) {
  constexpr int items = elements_in(32, max_of(Column::bytes, 4));
  constexpr int threads = radix_sort_tuning::copying_threads;
  elements.read(from, [&](auto in) {
    const auto [begin, end] = stretch.elements;
    for (index_t first = begin + index_t{stretch.block.index} * threads * items + thread_index(); first < end;
         first += index_t{stretch.block.count} * threads * items) {
      raw_array<typename Column::value_type, items> loaded;
#pragma unroll
      for (int item = 0; item < items; ++item) {
        loaded[item] = detail::load(in, first + item * threads < end ? first + item * threads : first);
      }
#pragma unroll
      for (int item = 0; item < items && first + item * threads < end; ++item) {
        detail::store(elements.home, first + item * threads, loaded[item]);
      }
    }
  });
}

template <class Job, class Parts>
__global__ void __launch_bounds__(radix_sort_tuning::copying_threads)
    copy_home_kernel(Job job, Parts planned, const digit_survey* survey, int sample_count) {
  wait_for_previous_kernel();
  const sort_route route = detail::plan_digits(job, *survey, sample_count).route;
  if (const side from = route.after(route.passes); !job.is_home(from)) {
    planned.now().for_my_stretches([&](const part_stretch& stretch) {
      detail::copy_column_home(job.keys, from, stretch);
      if constexpr (Job::has_values) {
        detail::copy_column_home(job.values, from, stretch);
      }
    });
  }
}

// The kernels for up to `most_parts`. It takes its scratch when it is made, and writes nothing else before sort().
template <class Job, class Tuning>
class radix_passes {
public:
  static constexpr int tile_size = Tuning::size;

  radix_passes(gpu_call& call, const Job& job, index_t most_parts, int sample_count)
      : call_(call), job_(job), sample_count_(sample_count),
        most_tiles_(divide_up(job.size.most(), tile_size) + most_parts - 1),
        sample_at_(counts_at + most_parts * size_of<counts>),
        statuses_at_(sample_at_ + key_sample{nullptr, sample_count}.table_words() * size_of<unsigned>),
        memory_(call, statuses_at_ + most_tiles_ * radix * size_of<std::uint64_t>) {
    call.clear(memory_.data(), statuses_at_);
  }

  [[nodiscard]] index_t most_tiles() const { return most_tiles_; }
  [[nodiscard]] digit_survey* survey() const { return at<digit_survey>(0); }

  // Leaves the elements wherever the last pass does.
  template <class Parts>
  void sort(const Parts& parts) const {
    survey_digits(parts);
    const grid passing{min_of<index_t>(most_tiles_, call_.multiprocessors() * Tuning::resident_blocks), Tuning::threads,
                       sizeof(radix_storage<Job, Tuning>), true};
    for (int pass = 0; pass < order::bit_count / radix_bits; ++pass) {
      detail::launch(call_, radix_pass_kernel<Tuning, Job, Parts>, passing, job_, parts, survey(),
                     at<counts>(counts_at), sample_count_, at<std::uint64_t>(statuses_at_), pass);
    }
  }

  template <class Parts>
  void bring_home(const Parts& parts) const {
    const index_t blocks = min_of<index_t>(4 * most_tiles_, call_.multiprocessors() *
                                                                radix_sort_tuning::copying_blocks_per_multiprocessor);
    detail::launch(call_, copy_home_kernel<Job, Parts>, {blocks, radix_sort_tuning::copying_threads, 0, true}, job_,
                   parts, survey(), sample_count_);
  }

private:
  using order = typename Job::order_type;
  using counts = digit_counts<order>;
  static constexpr index_t counts_at = round_up(size_of<digit_survey>, line_bytes);

  template <class T>
  [[nodiscard]] T* at(index_t offset) const {
    return reinterpret_cast<T*>(memory_.data() + offset);
  }

  template <class Parts>
  void survey_digits(const Parts& parts) const {
    using tuning = digit_survey_tuning;
    constexpr int bins = order::bit_count / radix_bits * radix;
    const index_t size = job_.size.most();
    const index_t blocks =
        min_of<index_t>(divide_up(size, tuning::threads * tuning::least_keys_per_thread), call_.multiprocessors());
    const index_t copies = min_of<index_t>(size / blocks / (bins * radix_sort_tuning::keys_per_counter),
                                           call_.max_shared_bytes() / (bins * size_of<unsigned>));
    const int copy_bits = log2_of(static_cast<int>(min_of<index_t>(copies, warp_size)));
    detail::launch(call_, digit_survey_kernel<decltype(job_.keys.input), order, Parts>,
                   {blocks, tuning::threads, sizeof(unsigned) * bins << copy_bits}, job_.keys.input, parts, copy_bits,
                   survey(), at<counts>(counts_at), key_sample{at<unsigned>(sample_at_), sample_count_},
                   at<std::uint64_t>(statuses_at_));
  }

  gpu_call& call_;
  const Job& job_;
  int sample_count_;
  index_t most_tiles_;
  index_t sample_at_;
  index_t statuses_at_;
  scratch<unsigned char> memory_;
};

// Calls use(the radix_passes whose tiles suit the size and the card).
template <class Job, class Use>
void with_radix_passes(gpu_call& call, const Job& job, index_t most_parts, int sample_count, Use use) {
  using long_tiles = radix_tuning<Job, false>;
  const index_t enough = index_t{call.multiprocessors()} * radix_sort_tuning::long_tiles_per_multiprocessor;
  if (job.size.most() / long_tiles::size >= enough &&
      size_of<radix_storage<Job, long_tiles>> <= detail::shared_bytes_for_two_blocks(call)) {
    use(radix_passes<Job, long_tiles>(call, job, most_parts, sample_count));
  } else {
    use(radix_passes<Job, radix_tuning<Job, true>>(call, job, most_parts, sample_count));
  }
}

// Calls finish(survey) between the passes and the copy home.
template <class Job, class Finish>
void radix_sort_all(gpu_call& call, const Job& job, int sample_count, Finish finish) {
  detail::with_radix_passes(call, job, 1, sample_count, [&](const auto& passes) {
    const single_part<std::decay_t<decltype(passes)>::tile_size> all{job.size};
    passes.sort(all);
    finish(passes.survey());
    passes.bring_home(all);
  });
}

template <class Job>
void radix_sort_wide_keys(gpu_call& call, const Job& job) {
  constexpr int tile_size = merge_tuning<Job>::size;
  const index_t size = job.size.most();
  // Each long run has a stretch of its own, but for one at either end of the keys. Pieces are at least half full.
  const index_t most_tiles = size / run_tuning::stretch + 2;
  const tile_list_scratch<tile_size> long_runs(call, most_tiles);
  const merge_sort<Job> sort_long_runs(call, {most_tiles, 2 * divide_up(size, tile_size), size, false});
  const int sample_count = 1 << min_of(detail::log2_rounded_up(32 * size) / 2, 20); // some 16 repeats for runs of one

  detail::radix_sort_all(call, job, sample_count, [&](const digit_survey* survey) {
    const index_t blocks = index_t{call.multiprocessors()} * run_tuning::blocks_per_multiprocessor;
    detail::launch(call, finish_runs_kernel<Job, tile_size>,
                   {blocks, run_tuning::threads, sizeof(std::uint64_t) * run_tuning::staged, true}, job, survey,
                   sample_count, long_runs.get());
    sort_long_runs.run(job, listed_tiles<tile_size, whole_range>{long_runs.get(), {size}}, side::home, true);
  });
}

template <class Job>
void radix_sort(gpu_call& call, const Job& job) {
  if constexpr (Job::order_type::bit_count == most_digits * radix_bits) {
    if (job.size.most() >= index_t{call.multiprocessors()} * radix_sort_tuning::keys_per_multiprocessor_to_sample) {
      detail::radix_sort_wide_keys(call, job);
      return;
    }
  }
  detail::radix_sort_all(call, job, 0, [](const digit_survey* /*survey*/) {});
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
