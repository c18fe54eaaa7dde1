// The set operations under any policy. Each thread walks a stretch to count its outputs, the policy's own scan of the
// counts gives it their place, and it walks again to write them.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/merge/columns.cuh>
#include <gpuprim/merge/merging.cuh>
#include <gpuprim/merge/set_walk.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/ordering/merge_path.cuh>
#include <gpuprim/scan.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Job>
struct set_stretch {
  Job job;
  two_sizes sizes;
  set_rule rule;
  set_result result;
  index_t length;
  index_t last_stretch;

  // As the scan's input, and as its output.
  __host__ __device__ index_t operator()(index_t stretch) const { return walk(stretch, 0, 0); }

  __host__ __device__ void operator()(index_t stretch, index_t before) const {
    const index_t through = walk(stretch, before, result.room);
    if (stretch == last_stretch) {
      *result.count = through;
    }
  }

  // Not inlined, since a scan unrolls its loops over both.
  GPUPRIM_CALLS_HOST_OR_DEVICE
  [[nodiscard]] __host__ __device__ __attribute__((noinline)) index_t walk(index_t stretch, index_t place,
                                                                           index_t room) const {
    const run_pair<index_t> runs = sizes.runs_now();
    const column_side<typename Job::keys_type> keys{job.keys, side::input};
    auto at = set_walk<index_t>::at(runs, min_of(stretch * length, runs.end), keys, job.order);
    while (at.position(runs) < min_of((stretch + 1) * length, runs.end)) {
      const auto [source, is_kept] = at.step(runs, rule, keys, job.order);
      if (is_kept && place < room) {
        job.move(side::input, source, side::home, place);
      }
      place += is_kept ? 1 : 0;
    }
    return place;
  }
};

template <class Strategy, class Call, class Job>
void run_set_operation(Strategy strategy, Call& call, const Job& job, const two_sizes& sizes, const set_rule& rule,
                       const set_result& result) {
  const index_t length = stretch_length<Call>(sizes);
  const index_t stretches = divide_up(sizes.most(), length);
  const set_stretch<Job> each{job, sizes, rule, result, length, stretches - 1};
  const index_t none = 0;
  detail::run_scan(strategy, call, detail::source_of<index_t>(detail::computed_by<index_t>(each)), stretches,
                   detail::sink_into(each), &none, scan_kind::exclusive, combiner<index_t, plus, true>{});
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
