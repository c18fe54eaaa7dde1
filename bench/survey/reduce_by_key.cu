// The survey's reduces of runs of keys.
#include "segments.cuh"

#include <gpuprim/by_key.cuh>

#include <cub/device/device_reduce.cuh>

namespace bench {
namespace {

template <class Key>
struct is_run_key {
  const Key* keys;

  __host__ __device__ bool operator()(int64_t run) const { return keys[run] == static_cast<Key>(run); }
};

template <class Key, class Input, class Op = standard_plus>
survey_case reduce_by_key_case() {
  const auto make = [](const workload& work) {
    using T = typename Input::value;
    const auto size = static_cast<int>(work.size);
    problem task = folding_problem<Input>(work, survey_offsets(work), results::totals);
    task.second = keys_of<Key>(task, work);
    const int runs = segments_in(task.description).count;
    const memory run_keys = array_of<Key>(runs);
    const memory count = array_of<int>(1);
    task.other_bytes = run_keys.bytes();
    task.is_right = [=, has_totals = task.is_right](side where) {
      const bool has_keys = to_host<int>(count)[0] == runs && all_indices(runs, is_run_key<Key>{run_keys.data<Key>()});
      run_keys.poison();
      count.poison();
      return has_keys && has_totals(where);
    };
    add_policies(task, [=](const auto& policy, const operands& at) {
      gpuprim::reduce_by_key_into(policy, at.y<Key>(), at.y<Key>() + size, start_of<Input>(at, size),
                                  run_keys.data<Key>(), at.result<T>(), count.data<int>(), cuda::std::equal_to<>{},
                                  Op{});
    });
    task.contenders.push_back(cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
      return cub::DeviceReduce::ReduceByKey(scratch, bytes, at.y<Key>(), run_keys.data<Key>(),
                                            start_of<Input>(at, size), at.result<T>(), count.data<int>(), Op{}, size);
    }));
    return task;
  };
  return keyed_case<Key, Input, Op>(make);
}

std::vector<survey_case> reduce_by_key_cases() {
  return {reduce_by_key_case<int, direct<float>>(),
          reduce_by_key_case<u64, direct<u8>>(),
          reduce_by_key_case<u8, direct<u16>>(),
          reduce_by_key_case<u16, zipped<double>>(),
          reduce_by_key_case<int, transformed<float, moments>, users_plus>(),
          reduce_by_key_case<u64, direct<fields<float, 6>>, users_plus>()};
}

const family reduce_by_key_family("reduce_by_key", reduce_by_key_cases, draw_segments);

} // namespace
} // namespace bench
