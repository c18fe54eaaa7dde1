// Scan, and what is made from it.
#include "../algorithm.hpp"

namespace bench {
namespace {

void describe_scans(catalogue& all) {
  algorithm& scan = all.add("scan", "scan");
  scan.default_rank = 3;
  scan.copies = 4;
  scan.add_large_rows({element::f32, element::i32, element::i64, element::f64}, of_limit(0.94));
  scan.add_large_rows({element::i16, element::f16}, of_limit(0.88));
  scan.add_large_rows({element::u8}, of_limit(0.75));
  scan.add_row(scan.large(element::f32, variant::affine), of_limit(0.88));
  scan.add_row(scan.large(element::f32, variant::misaligned), of_limit(0.88));
  scan.add_row(scan.large(element::f32, variant::own_operator));
  scan.add_row(scan.large(element::i32, variant::in_place));
  scan.add_row(scan.sized(element::u8, gibibyte / 4, variant::widening));
  scan.add_row(scan.sized(element::f32, 250'000'001));
  for (const int power : small_powers) {
    const bool has_goal = power == 10 || power == 16 || power == 20 || power == 24;
    scan.add_row(scan.sized(element::f32, 1 << power), has_goal ? goals{{"CUB", 1.15}} : goals{});
  }
  for (const int power : {10, 16, 20}) {
    scan.add_row(scan.sized(element::f32, 1 << power, variant::whole_call), {{"CUB", 1}});
  }

  all.add("transform_scan", "scan_variants", {element::f32}).add_large_rows({element::f32});
  all.add("offsets_from_counts", "scan_variants", {element::u32}).add_large_rows({element::u32});
}

const registration scans_registration(describe_scans);

} // namespace
} // namespace bench
