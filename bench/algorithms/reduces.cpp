// Reduce, and what is made from it.
#include "../algorithm.hpp"

namespace bench {
namespace {

void describe_reduces(catalogue& all) {
  algorithm& reduce = all.add("reduce", "reduce");
  reduce.default_rank = 2;
  reduce.copies = 2;
  reduce.add_large_rows({element::f32, element::u8, element::i16, element::i32, element::i64, element::f64},
                        of_limit(0.98));
  reduce.add_row(reduce.large(element::f32, variant::misaligned), of_limit(0.95));
  reduce.add_row(reduce.large(element::u32, variant::affine), of_limit(0.95));
  reduce.add_row(reduce.large(element::f32, variant::own_operator));
  reduce.add_row(reduce.sized(element::f32, 250'000'001));
  for (const int power : small_powers) {
    const bool has_goal = power == 16 || power == 20 || power == 24;
    reduce.add_row(reduce.sized(element::f32, 1 << power),
                   has_goal ? goals{{"CUB", power == 24 ? 1.05 : 1.2}} : goals{});
  }
  for (const int power : {10, 16, 20}) {
    reduce.add_row(reduce.sized(element::f32, 1 << power, variant::whole_call), {{"CUB", 1}});
  }

  algorithm& exact = all.add("exact_sum", "exact_sum", {element::f32, element::f64});
  exact.makes_own_data = true;
  exact.add_large_rows({element::f32, element::f64}, of_limit(0.90));
  all.add("inner_product", "reduce_variants", {element::f32}).add_large_rows({element::f32});
  all.add("max_element", "selection", {element::f32}).add_large_rows({element::f32}, of_limit(0.95));
  all.add("minmax_element", "selection", {element::f32}).add_large_rows({element::f32});
}

const registration reduces_registration(describe_reduces);

} // namespace
} // namespace bench
