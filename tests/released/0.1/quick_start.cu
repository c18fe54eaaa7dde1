#include <cstdio>
#include <gpuprim/reduce.cuh>
#include <thrust/device_vector.h>

int main() { // NOLINT(bugprone-exception-escape)
  const thrust::device_vector<float> v(1'000'000, 0.5F);
  const float a = gpuprim::reduce(v.begin(), v.end());                        // tuned, the default
  const float b = gpuprim::reduce(gpuprim::warp_shuffle, v.begin(), v.end()); // one named strategy
  std::printf("%g %g\n", a, b);
}
