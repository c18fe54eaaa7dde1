#include "suite.hpp"

namespace bench {
namespace {

using entries = std::vector<suite_entry>;
using goals = std::vector<goal>;

constexpr int64_t gibibyte = int64_t{1} << 30;
constexpr std::array all_distributions{distribution::uniform, distribution::constant, distribution::skewed};

goals of_limit(double share) { return {{"limit", share}}; }
goals of_peer(double ratio) { return {{"peer", ratio}}; }

workload sized(primitive kind, element type, int64_t size, variant twist = variant::plain) {
  workload work;
  work.kind = kind;
  work.type = type;
  work.size = size;
  work.twist = twist;
  return work;
}

workload large(primitive kind, element type, variant twist = variant::plain) {
  return sized(kind, type, gibibyte / bytes_of(type) / (twist == variant::affine ? 2 : 1), twist);
}

workload binned(workload work, int64_t bins, distribution spread = distribution::uniform) {
  work.bins = bins;
  work.spread = spread;
  return work;
}

workload matrix(element type, int64_t rows, int64_t cols) {
  workload work = sized(primitive::transpose, type, rows * cols);
  work.rows = rows;
  return work;
}

void add_types(entries& suite, primitive kind, std::initializer_list<element> types, const goals& aims) {
  for (const element type : types) {
    suite.push_back({large(kind, type), aims});
  }
}

void add_transforms(entries& suite) {
  add_types(suite, primitive::transform, {element::f32, element::u8, element::f16, element::f64}, of_peer(0.99));
  suite.push_back({large(primitive::transform, element::f32, variant::misaligned), of_peer(0.99)});
}

void add_reduces(entries& suite) {
  const primitive kind = primitive::reduce;
  add_types(suite, kind, {element::f32, element::u8, element::i16, element::i32, element::i64, element::f64},
            of_limit(0.98));
  suite.push_back({large(kind, element::f32, variant::misaligned), of_limit(0.95)});
  suite.push_back({large(kind, element::u32, variant::affine), of_limit(0.95)});
  suite.push_back({large(kind, element::f32, variant::own_operator), {}});
  suite.push_back({sized(kind, element::f32, 250'000'001), {}});
}

void add_scans(entries& suite) {
  const primitive kind = primitive::scan;
  add_types(suite, kind, {element::f32, element::i32, element::i64, element::f64}, of_limit(0.94));
  add_types(suite, kind, {element::i16, element::f16}, of_limit(0.88));
  add_types(suite, kind, {element::u8}, of_limit(0.75));
  suite.push_back({large(kind, element::f32, variant::affine), of_limit(0.88)});
  suite.push_back({large(kind, element::f32, variant::misaligned), of_limit(0.88)});
  suite.push_back({large(kind, element::f32, variant::own_operator), {}});
  suite.push_back({large(kind, element::i32, variant::in_place), {}});
  suite.push_back({sized(kind, element::u8, gibibyte / 4, variant::widening), {}});
  suite.push_back({sized(kind, element::f32, 250'000'001), {}});
}

void add_histograms(entries& suite) {
  const auto add = [&](element type, std::initializer_list<int64_t> counts, const goals& aims,
                       variant twist = variant::plain) {
    for (const int64_t bins : counts) {
      for (const distribution spread : all_distributions) {
        suite.push_back({binned(large(primitive::histogram, type, twist), bins, spread), aims});
      }
    }
  };
  add(element::u8, {256}, of_limit(0.95));
  add(element::i32, {16, 256, 2048, 16'384}, of_limit(0.95));
  add(element::i32, {65'536}, of_limit(0.80));
  add(element::i32, {1 << 20}, {{"CUB", 5}});
  add(element::i32, {50'000, 131'072, 262'144, 524'288}, {});
  add(element::f32, {256, 2048}, of_limit(0.94));
  add(element::f32, {256, 2048}, of_limit(0.50), variant::uneven_edges);
  suite.push_back({binned(large(primitive::histogram, element::i32, variant::wide_bins), 2000), {}});
  suite.push_back({binned(large(primitive::histogram, element::f32, variant::double_bounds), 2048), {}});
  for (const element type : {element::u16, element::i64, element::f16, element::f64}) {
    suite.push_back({binned(large(primitive::histogram, type), 2048), {}});
  }
}

void add_transposes(entries& suite) {
  const auto add = [&](element type, int64_t rows, int64_t cols, double share) {
    suite.push_back({matrix(type, rows, cols), of_limit(share)});
  };
  add(element::f32, 16'384, 16'384, 0.96);
  add(element::f64, 16'384, 16'384, 0.95);
  add(element::f32, 10'000, 20'000, 0.95);
  add(element::u8, 16'384, 16'384, 0.90);
  add(element::f16, 16'384, 16'384, 0.90);
  add(element::f64, 16'383, 16'385, 0.90);
  add(element::f32, 16'383, 16'385, 0.88);
  add(element::u8, 16'383, 16'385, 0.70);
  add(element::f32, 1 << 26, 3, 0.97);
  add(element::f32, 3, 1 << 26, 0.97);
  add(element::f32, 1 << 23, 17, 0.97);
  add(element::f32, 17, 1 << 23, 0.97);
  add(element::u8, 1 << 26, 3, 0.88);
  suite.push_back({matrix(element::u8, 3, 1 << 26), {}});
  for (const int64_t side : {2, 4, 8, 13, 24, 32, 47, 64, 65, 80, 100, 127, 129, 200}) {
    const int64_t length = 150'000'000 / side;
    suite.push_back({matrix(element::f32, length, side), {}});
    suite.push_back({matrix(element::f32, side, length), {}});
  }
}

void add_batches_and_images(entries& suite) {
  const auto add_batch = [&](element type, int64_t batch, int64_t rows, int64_t cols, const goals& aims) {
    workload work = matrix(type, rows, cols);
    work.batch = batch;
    work.size *= batch;
    suite.push_back({work, aims});
  };
  add_batch(element::f16, 256, 64, 12'544, of_limit(0.90));
  add_batch(element::f16, 256, 12'544, 64, {});
  add_batch(element::f16, 1024, 49, 2048, {});
  add_batch(element::f32, 100'000, 32, 32, {});
  add_batch(element::f32, 10'000'000, 3, 4, {});

  const auto add_in_place = [&](element type, int64_t rows, int64_t cols) {
    workload work = matrix(type, rows, cols);
    work.kind = primitive::transpose_in_place;
    suite.push_back({work, of_limit(rows == cols ? 0.85 : 0.20)});
  };
  for (const element type : {element::f32, element::f64, element::f16, element::u8}) {
    add_in_place(type, 16'384, 16'384);
    add_in_place(type, 16'383, 16'385);
  }
  add_in_place(element::f32, 10'000, 10'000);
  add_in_place(element::f32, 16'383, 16'383);
  add_in_place(element::f32, 10'000, 20'000);
  add_in_place(element::f32, 8192, 4096);
  add_in_place(element::f32, 1 << 26, 3);
  add_in_place(element::f32, 17, 1 << 23);

  for (const int64_t channels : {3, 4}) {
    const auto add_image = [&](element type, int64_t pixels, distribution spread) {
      workload work = binned(sized(primitive::image_histogram, type, pixels * channels), 256, spread);
      work.channels = channels;
      suite.push_back({work, {{"CUB", 1}}});
    };
    for (const distribution spread : all_distributions) {
      add_image(element::u8, gibibyte / 4, spread);
    }
    add_image(element::u8, 1920 * 1080, distribution::uniform);
    add_image(element::f32, gibibyte / 16, distribution::uniform);
  }
}

void add_segments_and_keys(entries& suite) {
  const auto add = [&](primitive kind, segmentation cut, int64_t length, const goals& aims) {
    workload work = sized(kind, element::f32, 1 << 27);
    work.cut = cut;
    work.length = length;
    suite.push_back({work, aims});
  };
  for (const int64_t length : {4, 32, 256, 4096, 1 << 24, 0}) {
    const segmentation cut = length > 0 ? segmentation::offsets : segmentation::mixed;
    add(primitive::segmented_reduce, cut, length,
        length == 4096 ? goals{{"limit", 0.80}, {"CUB", 0.97}} : of_limit(0.80));
    add(primitive::segmented_scan, cut, length, of_limit(0.85));
    if (length > 0) {
      add(primitive::segmented_reduce, segmentation::equal, length, of_limit(0.94));
      add(primitive::segmented_scan, segmentation::equal, length, of_limit(0.85));
    }
    add(primitive::reduce_by_key, cut, length, {{"CUB", 1.1}});
    add(primitive::scan_by_key, cut, length, {{"CUB", 1.05}});
  }
}

void add_selections_and_layers(entries& suite) {
  const auto keeping = [](workload work, int64_t percent) {
    work.keep = percent;
    return work;
  };
  for (const int64_t percent : {1, 50, 99}) {
    suite.push_back({keeping(sized(primitive::copy_if, element::f32, 1 << 27), percent), {{"CUB", 1.15}}});
  }
  for (const primitive kind : {primitive::unordered_copy_if, primitive::transform_if, primitive::count_if}) {
    suite.push_back({keeping(sized(kind, element::f32, 1 << 27), 50), {}});
  }
  add_types(suite, primitive::max_element, {element::f32}, of_limit(0.95));
  for (const primitive kind : {primitive::minmax_element, primitive::inner_product, primitive::transform_scan}) {
    add_types(suite, kind, {element::f32}, {});
  }
  add_types(suite, primitive::offsets_from_counts, {element::u32}, {});
}

void add_small_inputs(entries& suite) {
  for (const int power : {10, 12, 14, 16, 18, 20, 22, 24}) {
    const auto small = [&](primitive kind, variant twist = variant::plain) {
      return sized(kind, element::f32, int64_t{1} << power, twist);
    };
    const bool has_reduce_goal = power == 16 || power == 20 || power == 24;
    suite.push_back({small(primitive::reduce), has_reduce_goal ? goals{{"CUB", power == 24 ? 1.05 : 1.2}} : goals{}});
    suite.push_back({small(primitive::scan), has_reduce_goal || power == 10 ? goals{{"CUB", 1.15}} : goals{}});
    suite.push_back({small(primitive::transform), of_peer(0.97)});
    suite.push_back({binned(small(primitive::histogram), 256), of_peer(0.97)});
    suite.push_back({matrix(element::f32, 1 << power / 2, 1 << power / 2), of_peer(0.97)});
    if (power == 10 || power == 16 || power == 20) {
      for (const primitive kind : {primitive::reduce, primitive::scan}) {
        suite.push_back({small(kind, variant::whole_call), {{"Thrust", 6}, {"CUB", 1}}});
      }
    }
  }
}

} // namespace

std::vector<suite_entry> suite_entries() {
  entries suite;
  for (const auto add : {add_transforms, add_reduces, add_scans, add_histograms, add_transposes, add_small_inputs,
                         add_batches_and_images, add_segments_and_keys, add_selections_and_layers}) {
    add(suite);
  }
  return suite;
}

} // namespace bench
