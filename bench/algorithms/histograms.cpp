// Histograms of ranges and of images.
#include "../algorithm.hpp"

namespace bench {
namespace {

workload binned(workload work, int64_t bins, distribution spread = distribution::uniform) {
  work.bins = bins;
  work.spread = spread;
  return work;
}

void add_histogram_rows(algorithm& histogram) {
  const auto add = [&](element type, std::initializer_list<int64_t> counts, const goals& aims,
                       variation twist = variant::plain) {
    for (const int64_t bins : counts) {
      for (const distribution spread : all_distributions) {
        histogram.add_row(binned(histogram.large(type, twist), bins, spread), aims);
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
  histogram.add_row(binned(histogram.large(element::i32, variant::wide_bins), 2000));
  histogram.add_row(binned(histogram.large(element::f32, variant::double_bounds), 2048));
  for (const element type : {element::u16, element::i64, element::f16, element::f64}) {
    histogram.add_row(binned(histogram.large(type), 2048));
  }
  for (const int power : small_powers) {
    histogram.add_row(binned(histogram.sized(element::f32, 1 << power), 256), of_peer(0.97));
  }
}

void add_image_rows(algorithm& image) {
  for (const int64_t channels : {3, 4}) {
    const auto add = [&](element type, int64_t pixels, distribution spread) {
      workload work = binned(image.sized(type, pixels * channels), 256, spread);
      work.channels = channels;
      image.add_row(work, {{"CUB", 1}});
    };
    for (const distribution spread : all_distributions) {
      add(element::u8, gibibyte / 4, spread);
    }
    add(element::u8, 1920 * 1080, distribution::uniform);
    add(element::f32, gibibyte / 16, distribution::uniform);
  }
}

void add_weighted_rows(algorithm& weighted) {
  for (const element type : weighted.types) {
    for (const int64_t bins : {2, 256, 4096, 25'000}) {
      for (const distribution spread : {distribution::uniform, distribution::zipf, distribution::constant}) {
        weighted.add_row(binned(weighted.sized(type, 1 << 26), bins, spread), of_limit(bins <= 256    ? 0.80
                                                                                       : bins <= 4096 ? 0.55
                                                                                                      : 0.30));
      }
    }
  }
}

void add_by_bin_rows(algorithm& by_bin, algorithm& exact) {
  for (const int64_t bins : {2, 256, 4096}) {
    for (const distribution spread : {distribution::uniform, distribution::zipf}) {
      by_bin.add_row(binned(by_bin.sized(element::f32, 1 << 26), bins, spread), of_limit(bins <= 256 ? 0.80 : 0.55));
      by_bin.add_row(binned(by_bin.sized(element::f32, 1 << 26, variant::pairs), bins, spread), of_limit(0.50));
      exact.add_row(binned(exact.sized(element::f32, 1 << 26), bins, spread), bins <= 256 ? of_peer(1.5) : goals{});
    }
  }
}

void describe_histograms(catalogue& all) {
  algorithm& histogram = all.add("histogram", "histogram");
  histogram.default_rank = 4;
  histogram.default_type = element::u8;
  histogram.copies = 2;
  histogram.has_bins = true;
  add_histogram_rows(histogram);

  algorithm& weighted = all.add("weighted_histogram", "weighted_histogram", {element::f32, element::f64});
  weighted.copies = 4;
  weighted.has_bins = true;
  add_weighted_rows(weighted);

  algorithm& by_bin = all.add("reduce_by_bin", "by_bin", {element::f32});
  algorithm& exact = all.add("exact_sum_by_bin", "by_bin", {element::f32});
  by_bin.has_bins = exact.has_bins = true;
  weighted.has_values = by_bin.has_values = exact.has_values = true;
  add_by_bin_rows(by_bin, exact);

  algorithm& image = all.add("image_histogram", "histogram_variants", {element::u8, element::f32});
  image.copies = 2;
  image.has_bins = image.has_channels = true;
  add_image_rows(image);
}

const registration histograms_registration(describe_histograms);

} // namespace
} // namespace bench
