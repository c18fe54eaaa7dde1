// The calls by key over a sweep of key sizes, on the card that GPUPRIM_CARD names.
#include "../support/of_size.cuh"

using namespace test;

namespace {

template <int ValueBytes, int... KeyBytes>
void check_key_sizes() {
  (check_by_key<of_size<ValueBytes>, of_size<KeyBytes>>(gpuprim::tuned, place::device,
                                                        elements_of(ValueBytes + KeyBytes)),
   ...);
}

} // namespace

GPU_TEST("tuned runs at every size of key") {
  check_key_sizes<1, 16, 24, 31>();
  check_key_sizes<2, 30>();
  check_key_sizes<4, 128>();
  check_key_sizes<100, 4>();
}
