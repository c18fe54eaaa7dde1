// The largest elements that gpuprim takes, on the card that GPUPRIM_CARD names.
#include "../support/of_size.cuh"

using namespace test;

GPU_TEST("tuned runs at the largest size") { check_element_sizes<1024>(); }
