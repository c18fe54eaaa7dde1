// Transform.
#include "../algorithm.hpp"

namespace bench {
namespace {

void describe_transforms(catalogue& all) {
  algorithm& transform = all.add("transform", "transform");
  transform.default_rank = 1;
  transform.add_large_rows({element::f32, element::u8, element::f16, element::f64}, of_peer(0.99));
  transform.add_row(transform.large(element::f32, variant::misaligned), of_peer(0.99));
  for (const int power : small_powers) {
    transform.add_row(transform.sized(element::f32, 1 << power), of_peer(0.97));
  }
}

const registration transforms_registration(describe_transforms);

} // namespace
} // namespace bench
