// In an array of structures, neighbouring lanes read a whole structure apart. Staging or shuffling makes the accesses
// coalesced again, but no policy can skip the fields that the work does not need. A structure of arrays can.
#include "tools.cuh"

#include <gpuprim/transform.cuh>

namespace lab {
namespace {

template <int Fields>
struct structure {
  float fields[Fields];
};

struct double_all {
  __device__ float operator()(float field) const { return 2 * field; }

  template <int Fields>
  __device__ structure<Fields> operator()(structure<Fields> whole) const {
    for (float& field : whole.fields) {
      field *= 2;
    }
    return whole;
  }
};

struct double_first {
  template <int Fields>
  __device__ float operator()(const structure<Fields>& whole) const {
    return 2 * whole.fields[0];
  }
};

// `run` must double every `stride`th float of the input.
double doubling_rate(const array<float>& out, int64_t results, int stride, const std::function<void()>& run) {
  out.poison();
  const double rate = rate_of(2 * results * 4, run);
  require_each(results, "doubled fields",
               [=, doubled = out.data()] __device__(int64_t i) { return doubled[i] == 2 * value_at(i * stride); });
  return rate;
}

// The same floats serve as structures, and as one array for each field.
template <int Fields>
void measure_layouts(panel& all_fields, panel& one_field) {
  const int64_t count = sized(1000, 1 << 27) / Fields;
  const array<float> in(count * Fields);
  const array<float> out(count * Fields);
  const auto* const first = reinterpret_cast<const structure<Fields>*>(in.data());
  const std::string name = std::to_string(Fields) + " floats";

  for (const gpuprim::any_policy& policy : gpuprim::gpu_policies()) {
    all_fields.add(policy.name(), name, doubling_rate(out, count * Fields, 1, [&] {
                     gpuprim::transform(policy.on(nullptr), first, first + count,
                                        reinterpret_cast<structure<Fields>*>(out.data()), double_all{});
                   }));
    one_field.add(policy.name(), name, doubling_rate(out, count, Fields, [&] {
                    gpuprim::transform(policy.on(nullptr), first, first + count, out.data(), double_first{});
                  }));
  }
  const auto double_arrays = [&](int fields) {
    for (int64_t start = 0; start < fields * count; start += count) {
      gpuprim::transform(gpuprim::tuned.on(nullptr), in.data() + start, in.data() + start + count, out.data() + start,
                         double_all{});
    }
  };
  all_fields.add("structure of arrays", name, doubling_rate(out, count * Fields, 1, [&] { double_arrays(Fields); }));
  one_field.add("structure of arrays", name, doubling_rate(out, count, 1, [&] { double_arrays(1); }));
}

} // namespace

panels layout() {
  panel all_fields{"Doubling every field of an array of structures", "structure", "GB/s"};
  panel one_field{"Doubling one field into an array", "structure", "useful GB/s"};
  measure_layouts<3>(all_fields, one_field);
  measure_layouts<8>(all_fields, one_field);
  measure_layouts<15>(all_fields, one_field);
  return {all_fields, one_field};
}

} // namespace lab
