// Times whole calls by the host's clock, beside Thrust with its default allocator.
//
// Thrust's cost is mostly cudaMalloc and cudaFree, which are far cheaper while the program holds another small
// allocation. The suite always holds one, so this program shows both cases.
#include <gpuprim/gpuprim.cuh>

#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>

#include <iostream>

namespace {

template <class Call>
double median_microseconds(Call call) {
  return 1e6 * gpuprim::compare([&](const auto& /*policy*/) { call(); }, gpuprim::host).timings().front().median;
}

void time_sizes(thrust::device_vector<float>& data, const char* other_allocation) {
  for (const int size : {1 << 10, 1 << 16, 1 << 20}) {
    const auto first = data.begin();
    const auto last = first + size;
    std::cout << "reduce," << size << ',' << other_allocation << ','
              << median_microseconds([&] { gpuprim::reduce(first, last); }) << ','
              << median_microseconds([&] { static_cast<void>(thrust::reduce(first, last)); }) << '\n';
    std::cout << "scan," << size << ',' << other_allocation << ','
              << median_microseconds([&] { gpuprim::inclusive_scan(first, last, last); }) << ','
              << median_microseconds([&] { thrust::inclusive_scan(first, last, last); }) << '\n';
  }
}

} // namespace

int main() try {
  thrust::device_vector<float> data(1 << 24);
  std::cout << "primitive,size,other_allocation,gpuprim_us,thrust_us\n";
  time_sizes(data, "none");
  const thrust::device_vector<float> small(1);
  time_sizes(data, "held");
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
