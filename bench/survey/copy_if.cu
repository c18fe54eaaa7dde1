// The survey's selections. An element's first byte is from 0 to 99, and decides.
#include "prefixes.cuh"

#include <gpuprim/select.cuh>

#include <cub/device/device_select.cuh>

namespace bench {
namespace {

template <class T>
struct with_percentile {
  random_bin percentile_of;

  __host__ __device__ T operator()(int64_t i) const {
    T element = random_value<T>{}(i);
    const auto percentile = static_cast<u8>(percentile_of(i));
    memcpy(&element, &percentile, 1);
    return element;
  }
};

template <class T>
struct is_below {
  int percent;

  __host__ __device__ bool operator()(const T& element) const {
    u8 percentile = 0;
    memcpy(&percentile, &element, 1);
    return percentile < percent;
  }
};

template <class T>
struct is_in_place {
  const T* in;
  const T* out;
  const int* kept_so_far;
  is_below<T> keeps;

  __host__ __device__ bool operator()(int64_t i) const { return !keeps(in[i]) || out[kept_so_far[i] - 1] == in[i]; }
};

template <class Input>
survey_case selection_case() {
  return case_of<Input>([](const workload& work) {
    using T = typename Input::value;
    const auto size = static_cast<int>(work.size);
    const is_below<T> keeps{static_cast<int>(work.keep)};
    random_bin percentile_of(work);
    percentile_of.count = 100;
    problem task;
    task.first = array_from<T>(size, with_percentile<T>{percentile_of}, input_offset(work));
    const T* const in = task.first.data<T>();
    const memory kept_so_far =
        expected_prefixes<int>(thrust::make_transform_iterator(in, keeps), size, one_segment(size));
    int kept = 0;
    check_cuda(cudaMemcpy(&kept, kept_so_far.data<int>() + size - 1, sizeof kept, cudaMemcpyDeviceToHost));
    task.out = array_of<T>(kept);
    const memory count = array_of<int>(1);
    task.is_right = [=, out = task.out.data<T>()](side) {
      const bool has_count = to_host<int>(count)[0] == kept;
      count.poison();
      return has_count && all_indices(size, is_in_place<T>{in, out, kept_so_far.data<int>(), keeps});
    };
    add_policies(task, [=](const auto& policy, const operands& at) {
      const auto first = start_of<Input>(at, size);
      gpuprim::copy_if_into(policy, first, first + size, at.result<T>(), count.data<int>(), keeps);
    });
    task.contenders.push_back(cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
      return cub::DeviceSelect::If(scratch, bytes, start_of<Input>(at, size), at.result<T>(), count.data<int>(), size,
                                   keeps);
    }));
    return task;
  });
}

std::vector<survey_case> selection_cases() {
  return {selection_case<direct<u8>>(),
          selection_case<direct<u16>>(),
          selection_case<transformed<u32>>(),
          selection_case<direct<u64>>(),
          selection_case<direct<fields<u32, 3>>>(),
          selection_case<direct<fields<u64, 8>>>()};
}

void draw_selection(workload& work, const survey_case& /*chosen*/, dice& random) {
  work.spread = random.keys();
  work.keep = random.below(2) == 0 ? random.between(1, 100) : random.below(101);
}

const family selection_family("copy_if", selection_cases, draw_selection);

} // namespace
} // namespace bench
