// Making the same call in Thrust and in gpuprim, on the same data.
#pragma once

#include "test.cuh"

#include <gpuprim/thrust.cuh>

#include <thrust/copy.h>
#include <thrust/device_vector.h>

namespace test {

// Checks what `call` returns, through `seen`, and what it leaves in `a` and `b`.
#define CHECK_PORTS(seen, call)                                                                                        \
  do {                                                                                                                 \
    data.reset();                                                                                                      \
    const auto expected = seen(thrust::call);                                                                          \
    const auto expected_outputs = data.outputs();                                                                      \
    data.reset();                                                                                                      \
    CHECK_MESSAGE((seen(gpuprim::call) == expected), #call);                                                           \
    CHECK_MESSAGE((data.outputs() == expected_outputs), #call);                                                        \
  } while (false)

template <class Vector>
struct operands {
  test::random generator;
  int64_t size = sized(3001, 300'001);
  Vector keys = drawn(0, 1);
  Vector x = drawn(-50, 50);
  Vector a = x;
  Vector b = keys;

  Vector drawn(int least, int most) {
    const auto values = generator.integers<int>(size, least, most);
    return {values.begin(), values.end()};
  }

  // `a` and `b` start as `x` and `keys`. In place, so that iterators stay valid.
  void reset() {
    a.assign(x.begin(), x.end());
    b.assign(keys.begin(), keys.end());
  }

  [[nodiscard]] std::vector<int> outputs() const {
    std::vector<int> both(2 * size);
    thrust::copy(b.begin(), b.end(), thrust::copy(a.begin(), a.end(), both.begin()));
    return both;
  }
};

inline const auto as_is = [](auto result) { return result; };

} // namespace test
