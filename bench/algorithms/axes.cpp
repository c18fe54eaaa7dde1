// The calls along axes. Their strongest peer is PyTorch, which time_pytorch.py times on the same rows.
#include "../algorithm.hpp"

#include <numeric>

namespace bench {
namespace {

algorithm& add_along_axes(catalogue& all, const std::string& name, const std::vector<element>& types) {
  algorithm& added = all.add(name, "axes", types);
  added.has_axes = true;
  return added;
}

void add_array(algorithm& kind, element type, const std::vector<int64_t>& extents, const std::vector<int64_t>& axes,
               const goals& aims = {}) {
  workload work = kind.sized(type, std::accumulate(extents.begin(), extents.end(), int64_t{1}, std::multiplies<>{}));
  work.extents = extents;
  work.axes = axes;
  kind.add_row(work, aims);
}

void describe_axes(catalogue& all) {
  algorithm& reduce = add_along_axes(all, "reduce_along", {element::f32, element::f16});
  add_array(reduce, element::f32, {16'384, 16'384}, {0});
  add_array(reduce, element::f32, {1000, 1000, 250}, {1});
  add_array(reduce, element::f32, {5, 1 << 25}, {0});
  add_array(reduce, element::f32, {1 << 26, 3}, {0}, of_limit(0.90));
  add_array(reduce, element::f16, {256, 256, 56, 56}, {0, 2, 3}, of_limit(0.85));
  add_array(reduce, element::f16, {256, 56, 56, 256}, {0, 1, 2}, of_limit(0.85));

  algorithm& largest = add_along_axes(all, "max_element_along", {element::f32});
  add_array(largest, element::f32, {16'384, 16'384}, {0}, of_limit(0.88));
  add_array(largest, element::f32, {16'384, 16'384}, {1}, of_limit(0.88));
  add_array(largest, element::f32, {1 << 22, 32}, {1}, of_limit(0.88));

  algorithm& scan = add_along_axes(all, "scan_along", {element::f32});
  add_array(scan, element::f32, {16'384, 16'384}, {0}, of_limit(0.80));
  add_array(scan, element::f32, {1 << 18, 512}, {0}, of_limit(0.80));
  add_array(scan, element::f32, {64, 4096, 1024}, {1}, of_limit(0.80));
  add_array(scan, element::f32, {1 << 26, 3}, {0}, of_limit(0.80));
  add_array(scan, element::f32, {1 << 20, 3}, {0});

  algorithm& permute = add_along_axes(all, "permute", {element::f32, element::f16, element::u8});
  add_array(permute, element::f16, {32, 2048, 32, 128}, {0, 2, 1, 3});
  add_array(permute, element::f32, {24, 25, 26, 27, 22, 23}, {5, 3, 1, 4, 0, 2});
  add_array(permute, element::f32, {640, 640, 640}, {2, 1, 0}, of_limit(0.80));
  add_array(permute, element::f32, {101, 103, 107, 109}, {3, 1, 0, 2}, of_limit(0.80));
  add_array(permute, element::u8, {128, 1080, 1920, 3}, {0, 2, 1, 3}, of_limit(0.50));
}

const registration axes_registration(describe_axes);

} // namespace
} // namespace bench
