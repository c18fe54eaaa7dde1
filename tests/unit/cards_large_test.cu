// Elements of which a tile holds few, on the card that GPUPRIM_CARD names.
#include "../support/of_size.cuh"

using namespace test;

GPU_TEST("tuned runs at 128 bytes") { check_element_sizes<128>(); }

GPU_TEST("the largest elements that a sort moves fit in its tiles, and larger ones go by index") {
  check_sorts<of_size<32>>(gpuprim::tuned, place::device, elements_of(32));
  check_sorts<of_size<128>>(gpuprim::tuned, place::device, elements_of(128));
}

GPU_TEST("so do the rest of Thrust's algorithms, on either side of the largest tiles") {
  check_thrust_algorithms<of_size<64>>(gpuprim::tuned, place::device, elements_of(64));
  check_thrust_algorithms<of_size<132>>(gpuprim::tuned, place::device, elements_of(132));
}

GPU_TEST("the calls along axes and by bin run at 128 bytes") {
  check_axes_and_bins<of_size<128>>(gpuprim::tuned, place::device, elements_of(128));
}

GPU_TEST("the strategy that needs shared memory runs at the largest size") {
  check_every_algorithm<of_size<1024>>(gpuprim::shared_memory, place::device, 100);
}
