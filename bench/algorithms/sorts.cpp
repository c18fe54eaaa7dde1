// The sorts, and the calls that answer what a sort would.
#include "../algorithm.hpp"

namespace bench {
namespace {

constexpr double no_cliff = 0.95;

void describe_sort(algorithm& sort) {
  sort.default_type = element::u32;
  sort.add_row(sort.large(element::u32), of_peer(1.15));
  sort.add_row(sort.large(element::f32), of_peer(1.25));
  sort.add_row(sort.large(element::u64), of_peer(1.4));
  sort.add_row(sort.large(element::f64), of_peer(1.1));
  sort.add_row(sort.large(element::u32, variant::below_thousand), of_peer(1.8));
  sort.add_row(sort.large(element::u64, variant::below_million), of_peer(1.8));
  sort.add_row(sort.sized(element::u8, 1 << 28), of_peer(4));
  sort.add_row(sort.sized(element::u16, 1 << 28), of_peer(4));
  for (const element type : {element::u32, element::u64}) {
    for (const distribution spread : {distribution::sorted, distribution::constant, distribution::zipf}) {
      workload work = sort.large(type);
      work.spread = spread;
      sort.add_row(work, of_peer(spread == distribution::sorted ? 4 : no_cliff));
    }
    for (const variation twist :
         {variant::reversed, variant::nearly_sorted, variant::few_distinct, variant::morton_codes}) {
      sort.add_row(sort.large(type, twist), of_peer(no_cliff));
    }
  }
  for (const int power : {10, 13, 16, 20, 24}) {
    sort.add_row(sort.sized(element::u32, int64_t{1} << power), of_peer(1.1));
  }
  sort.add_row(sort.sized(element::f32, 1 << 27, variant::own_comparator), of_peer(1.1));
  sort.add_row(sort.sized(element::f32, 1 << 25, variant::records), of_peer(1.1));
}

void describe_sorts(catalogue& all) {
  describe_sort(all.add("sort", "sort"));

  algorithm& by_key = all.add("sort_by_key", "sort_by_key", {element::u32, element::u64, element::f32});
  by_key.default_type = element::u32;
  by_key.copies = 12;
  by_key.add_row(by_key.sized(element::u32, 1 << 27), of_peer(1.05));
  by_key.add_row(by_key.sized(element::f32, 1 << 27), of_peer(1.05));
  by_key.add_row(by_key.sized(element::u64, 1 << 27), of_peer(1.4));
  by_key.add_row(by_key.sized(element::u64, 1 << 27, variant::below_million), of_peer(1.8));

  algorithm& segmented = all.add("segmented_sort", "segmented_sort", {element::f32});
  segmented.has_segments = true;
  for (const int64_t length : {8, 128, 4096, 65536, 1 << 22, 0}) {
    workload work = segmented.sized(element::f32, 1 << 26);
    work.cut = length > 0 ? segmentation::offsets : segmentation::mixed;
    work.length = length;
    segmented.add_row(work, of_peer(1));
  }

  algorithm& top_k = all.add("top_k", "top_k", {element::f32});
  top_k.has_top = true;
  for (const int64_t top : {100, 100'000}) {
    workload work = top_k.large(element::f32);
    work.top = top;
    top_k.add_row(work, of_peer(top == 100 ? 1.3 : 1));
  }
  algorithm& in_rows = all.add("segmented_top_k", "top_k", {element::f32});
  in_rows.has_top = true;
  in_rows.has_segments = true;
  for (const auto& [rows, length, top] : {std::array{1024, 131'072, 50}, {32, 131'072, 50}, {1 << 19, 256, 8}}) {
    workload work = in_rows.sized(element::f32, int64_t{rows} * length);
    work.cut = segmentation::equal;
    work.length = length;
    work.top = top;
    in_rows.add_row(work); // its peer is PyTorch
  }
  all.add("nth_value", "top_k", {element::f32}).add_large_rows({element::f32}, of_peer(8));
}

const registration sorts_registration(describe_sorts);

} // namespace
} // namespace bench
