// Sums of floats within segments, or within runs of 32-bit keys. A run's key is its number.
#include "segment_peers.cuh"
#include "segment_sums.cuh"

#include <gpuprim/by_key.cuh>
#include <gpuprim/segmented.cuh>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/reduce.h>
#include <thrust/scan.h>

namespace bench {
namespace {

struct write_run_key {
  segmented_elements segments;
  int* keys;

  __host__ __device__ void operator()(int64_t i) const { keys[i] = segments.segment_at(i); }
};

memory keys_for(const segmented_elements& segments) {
  memory keys = array_of<int>(segments.input.size);
  for_each_index(segments.input.size, write_run_key{segments, keys.data<int>()});
  return keys;
}

// What walk_chunk does not check of a reduce: empty segments, and the keys and count that follow the totals.
struct is_rest_right {
  segmented_elements segments;
  const float* totals;
  const int* keys;

  __host__ __device__ bool operator()(int64_t s) const {
    return keys != nullptr ? keys[s] == s && keys[segments.count] == segments.count
                           : segments.offsets[s] < segments.offsets[s + 1] || totals[s] == 0;
  }
};

// Calls run(gpuprim's segments, policy, operands).
template <class Run>
void add_policies_on_segments(problem& task, const workload& work, int count, Run run) {
  add_policies(task, [=](const auto& policy, const operands& at) {
    if (work.cut == segmentation::equal) {
      run(gpuprim::equal_segments(work.length), policy, at);
    } else {
      run(gpuprim::offset_segments(at.y<int>(), at.y<int>() + count + 1), policy, at);
    }
  });
}

void add_segmented_reduces(problem& task, const workload& work, const segmented_elements& segments) {
  add_policies_on_segments(
      task, work, segments.count, [size = work.size](const auto& cuts, const auto& policy, const operands& at) {
        gpuprim::segmented_reduce(policy, at.x<float>(), at.x<float>() + size, cuts, at.result<float>());
      });
  if (suits_cub(work)) {
    add_cub_segmented_reduces<float>(task, work, segments.input.elements, cuda::std::plus<>{});
  }
}

void add_scan_peers(problem& task, const workload& work, const memory& keys) {
  const auto size = static_cast<int>(work.size);
  add_thrust(task, [=](const auto& policy, const operands& at) {
    thrust::inclusive_scan_by_key(policy, keys.data<const int>(), keys.data<const int>() + size, at.x<float>(),
                                  at.result<float>());
  });
  if (suits_cub(work)) {
    task.contenders.push_back(cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
      return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, keys.data<const int>(), at.x<float>(),
                                                at.result<float>(), size);
    }));
  }
}

void add_reduces_by_key(problem& task, const workload& work, int runs) {
  const auto size = static_cast<int>(work.size);
  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::reduce_by_key_into(policy, at.y<int>(), at.y<int>() + size, at.x<float>(), at.result<int>() + runs,
                                at.result<float>(), at.result<int>() + runs + runs);
  });
  const auto count = std::make_shared<int>();
  add_thrust(task, [=](const auto& policy, const operands& at) {
    const auto ends = thrust::reduce_by_key(policy, at.y<int>(), at.y<int>() + size, at.x<float>(),
                                            at.result<int>() + runs, at.result<float>());
    *count = static_cast<int>(ends.second - at.result<float>());
  });
  publish_from(task, task.contenders.size() - 1, count, task.out.bytes() - static_cast<int64_t>(sizeof(int)));
  if (suits_cub(work)) {
    task.contenders.push_back(cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
      return cub::DeviceReduce::ReduceByKey(scratch, bytes, at.y<int>(), at.result<int>() + runs, at.x<float>(),
                                            at.result<float>(), at.result<int>() + runs + runs, cuda::std::plus<>{},
                                            size);
    }));
  }
}

problem segments_problem(const workload& work) {
  const int64_t size = work.size;
  const bool is_scan = is_for(work, "segmented_scan") || is_for(work, "scan_by_key");
  problem task;
  task.first = input_for<float>(work);
  task.description = from_host(draw_offsets(work));
  const auto count = static_cast<int>(task.description.bytes() / sizeof(int) - 1);
  const segmented_elements segments{{task.first.data<float>(), size}, task.description.data<int>(), count};
  task.second = work.kind->has_keys               ? keys_for(segments)
                : work.cut == segmentation::equal ? memory()
                                                  : task.description;
  task.out = array_of<float>(is_scan ? size : work.kind->has_keys ? int64_t{2} * count + 1 : count);
  task.bound = is_scan ? limit::copy : limit::read;
  task.has_small_output = false;

  const is_rest_right rest{segments, task.out.data<float>(),
                           work.kind->has_keys ? task.out.data<int>() + count : nullptr};
  task.is_right = [=, tails = tails_before_chunks(segments)](side where) {
    const walk_chunk check{segments, tails.data<chunk_tail>(), rest.totals, is_scan, rounding_rate(work, where)};
    return all_indices(segments.input.chunk_count(), check) && (is_scan || all_indices(count, rest));
  };

  if (is_for(work, "segmented_reduce")) {
    add_segmented_reduces(task, work, segments);
  } else if (is_for(work, "reduce_by_key")) {
    add_reduces_by_key(task, work, count);
  } else if (is_for(work, "scan_by_key")) {
    add_policies(task, [=](const auto& policy, const operands& at) {
      gpuprim::inclusive_scan_by_key(policy, at.y<int>(), at.y<int>() + size, at.x<float>(), at.result<float>());
    });
    add_scan_peers(task, work, task.second);
  } else {
    add_policies_on_segments(task, work, count, [=](const auto& cuts, const auto& policy, const operands& at) {
      gpuprim::segmented_inclusive_scan(policy, at.x<float>(), at.x<float>() + size, cuts, at.result<float>());
    });
    add_scan_peers(task, work, keys_for(segments));
    if (suits_cub(work)) {
      add_cub_segmented_scan<float>(task, segments.input.elements, cuda::std::plus<>{});
    }
    task.note = "Thrust and CUB scan by key, with keys that were written beforehand.";
  }
  return task;
}

const unit segments_unit("segments", {}, segments_problem);

} // namespace
} // namespace bench
