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
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/sort/digit_plan.cuh>
#include <gpuprim/sort/digit_survey.cuh>
#include <gpuprim/sort/finish_runs.cuh>
#include <gpuprim/sort/intervals.cuh>
#include <gpuprim/sort/merge_sort.cuh>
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
__device__ void copy_column_home(const Column& elements, side from, index_t origin, index_t size) {
  constexpr int items = elements_in(32, max_of(Column::bytes, 4));
  constexpr int threads = radix_sort_tuning::copying_threads;
  elements.read(from, [&](auto in) {
    const index_t end = origin + size;
    for (index_t first = origin + index_t{block_index()} * threads * items + thread_index(); first < end;
         first += grid_size() * items) {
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

template <class Job>
__global__ void __launch_bounds__(radix_sort_tuning::copying_threads)
    copy_home_kernel(Job job, const digit_survey* survey, int sample_count) {
  wait_for_previous_kernel();
  const sort_route route = detail::plan_digits(job, *survey, sample_count).route;
  if (const side from = route.after(route.passes); !job.is_home(from)) {
    detail::copy_column_home(job.keys, from, survey->origin, job.size.now());
    if constexpr (Job::has_values) {
      detail::copy_column_home(job.values, from, survey->origin, job.size.now());
    }
  }
}

struct radix_segment {
  index_t origin;
  index_t length;
};

// What gets a sort of its own: all of the keys, or else each of a few segments, which are listed on the device.
struct radix_parts {
  index_t mean_length;
  index_t count = 1;
  const radix_segment* segments = nullptr;
};

template <class Job>
void survey_digits(const gpu_call& call, const Job& job, const index_t* origin, index_t likely_size,
                   digit_survey* survey, key_sample sample, digit_statuses statuses) {
  using tuning = digit_survey_tuning;
  using order = typename Job::order_type;
  constexpr int bins = order::bit_count / radix_bits * radix;
  const index_t blocks =
      min_of<index_t>(divide_up(likely_size, tuning::threads * tuning::least_keys_per_thread), call.multiprocessors());
  const index_t copies = min_of<index_t>(likely_size / blocks / (bins * radix_sort_tuning::keys_per_counter),
                                         call.max_shared_bytes() / (bins * size_of<unsigned>));
  const int copy_bits = log2_of(static_cast<int>(min_of<index_t>(copies, warp_size)));
  detail::launch(call, digit_survey_kernel<decltype(job.keys.input), order>,
                 {blocks, tuning::threads, sizeof(unsigned) * bins << copy_bits}, job.keys.input, origin, job.size,
                 copy_bits, survey, sample, statuses);
}

// Calls finish(survey) between the passes and the copy home.
template <class Tuning, class Job, class Finish>
void run_radix_passes(gpu_call& call, Job job, const radix_parts& parts, int sample_count, Finish finish) {
  using tuning = radix_sort_tuning;
  constexpr auto survey_bytes = static_cast<index_t>(sizeof(digit_survey));
  const index_t most = job.size.most();
  const index_t cleared_bytes = survey_bytes + key_sample{nullptr, sample_count}.table_words() * size_of<unsigned>;
  const index_t statuses_at = round_up(cleared_bytes, line_bytes);
  const scratch<unsigned char> memory(call,
                                      statuses_at + divide_up(most, Tuning::size) * radix * size_of<std::uint64_t>);
  auto* const survey = reinterpret_cast<digit_survey*>(memory.data());
  auto* const statuses = reinterpret_cast<std::uint64_t*>(memory.data() + statuses_at);
  const index_t tiles = divide_up(parts.mean_length, Tuning::size);
  const grid passing{min_of<index_t>(tiles, call.multiprocessors() * Tuning::resident_blocks), Tuning::threads,
                     sizeof(radix_storage<Job, Tuning>), true};
  const grid copying{min_of<index_t>(4 * tiles, call.multiprocessors() * tuning::copying_blocks_per_multiprocessor),
                     tuning::copying_threads, 0, true};

  for (index_t part = 0; part < parts.count; ++part) {
    const index_t* origin = nullptr;
    if (parts.segments != nullptr) {
      origin = &parts.segments[part].origin;
      job.size = {most, &parts.segments[part].length};
    }
    call.clear(survey, cleared_bytes);
    detail::survey_digits(call, job, origin, parts.mean_length, survey,
                          {reinterpret_cast<unsigned*>(survey + 1), sample_count}, {statuses, Tuning::size});
    for (int pass = 0; pass < job.order.bit_count / radix_bits; ++pass) {
      detail::launch(call, radix_pass_kernel<Tuning, Job>, passing, job, survey, sample_count, statuses, pass);
    }
    finish(survey);
    detail::launch(call, copy_home_kernel<Job>, copying, job, survey, sample_count);
  }
}

struct nothing_to_finish {
  void operator()(const digit_survey* /*survey*/) const {}
};

template <class Job, class Finish = nothing_to_finish>
void with_best_radix_tiles(gpu_call& call, const Job& job, const radix_parts& parts, int sample_count = 0,
                           Finish finish = {}) {
  using long_tiles = radix_tuning<Job, false>;
  const index_t enough = index_t{call.multiprocessors()} * radix_sort_tuning::long_tiles_per_multiprocessor;
  if (parts.mean_length / long_tiles::size >= enough &&
      size_of<radix_storage<Job, long_tiles>> <= detail::shared_bytes_for_two_blocks(call)) {
    detail::run_radix_passes<long_tiles>(call, job, parts, sample_count, finish);
  } else {
    detail::run_radix_passes<radix_tuning<Job, true>>(call, job, parts, sample_count, finish);
  }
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

  detail::with_best_radix_tiles(call, job, {size}, sample_count, [&](const digit_survey* survey) {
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
  detail::with_best_radix_tiles(call, job, {job.size.most()});
}

template <class Bounds>
struct list_radix_segment {
  Bounds segments;
  radix_segment* list;

  __device__ void operator()(index_t number) const {
    const interval segment = detail::interval_of(segments.now(), number);
    list[number] = {segment.begin, segment.length()};
  }
};

template <class Job, class Bounds>
void radix_sort_each(gpu_call& call, const Job& job, const Bounds& segments) {
  const scratch<radix_segment> list(call, segments.count);
  detail::for_each_index(call, segments.count, list_radix_segment<Bounds>{segments, list.data()});
  detail::with_best_radix_tiles(call, job, {segments.size / segments.count, segments.count, list.data()});
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
