// Transposes: plain, batched and in place.
#include "../algorithm.hpp"

namespace bench {
namespace {

workload matrices(const algorithm& kind, element type, int64_t rows, int64_t cols, int64_t batch = 1) {
  workload work = kind.sized(type, batch * rows * cols);
  work.rows = rows;
  work.batch = batch;
  return work;
}

void add_transpose_rows(algorithm& transpose) {
  const auto add = [&](element type, int64_t rows, int64_t cols, const goals& aims = {}, int64_t batch = 1) {
    transpose.add_row(matrices(transpose, type, rows, cols, batch), aims);
  };
  add(element::f32, 16'384, 16'384, of_limit(0.96));
  add(element::f64, 16'384, 16'384, of_limit(0.95));
  add(element::f32, 10'000, 20'000, of_limit(0.95));
  add(element::u8, 16'384, 16'384, of_limit(0.90));
  add(element::f16, 16'384, 16'384, of_limit(0.90));
  add(element::f64, 16'383, 16'385, of_limit(0.90));
  add(element::f32, 16'383, 16'385, of_limit(0.88));
  add(element::u8, 16'383, 16'385, of_limit(0.70));
  add(element::f32, 1 << 26, 3, of_limit(0.97));
  add(element::f32, 3, 1 << 26, of_limit(0.97));
  add(element::f32, 1 << 23, 17, of_limit(0.97));
  add(element::f32, 17, 1 << 23, of_limit(0.97));
  add(element::u8, 1 << 26, 3, of_limit(0.88));
  add(element::u8, 3, 1 << 26);
  for (const int64_t side : {2, 4, 8, 13, 24, 32, 47, 64, 65, 80, 100, 127, 129, 200}) {
    add(element::f32, 150'000'000 / side, side);
    add(element::f32, side, 150'000'000 / side);
  }
  for (const int power : small_powers) {
    add(element::f32, 1 << power / 2, 1 << power / 2, of_peer(0.97));
  }
  add(element::f16, 64, 12'544, of_limit(0.90), 256);
  add(element::f16, 12'544, 64, {}, 256);
  add(element::f16, 49, 2048, {}, 1024);
  add(element::f32, 32, 32, {}, 100'000);
  add(element::f32, 3, 4, {}, 10'000'000);
}

void add_in_place_rows(algorithm& in_place) {
  const auto add = [&](element type, int64_t rows, int64_t cols) {
    in_place.add_row(matrices(in_place, type, rows, cols), of_limit(rows == cols ? 0.85 : 0.20));
  };
  for (const element type : {element::f32, element::f64, element::f16, element::u8}) {
    add(type, 16'384, 16'384);
    add(type, 16'383, 16'385);
  }
  add(element::f32, 10'000, 10'000);
  add(element::f32, 16'383, 16'383);
  add(element::f32, 10'000, 20'000);
  add(element::f32, 8192, 4096);
  add(element::f32, 1 << 26, 3);
  add(element::f32, 17, 1 << 23);
}

void describe_transposes(catalogue& all) {
  algorithm& transpose = all.add("transpose", "transpose");
  transpose.default_rank = 5;
  transpose.copies = 4;
  transpose.has_matrix = transpose.has_batch = true;
  add_transpose_rows(transpose);

  algorithm& in_place = all.add("transpose_in_place", "transpose");
  in_place.copies = 4;
  in_place.has_matrix = true;
  add_in_place_rows(in_place);
}

const registration transposes_registration(describe_transposes);

} // namespace
} // namespace bench
