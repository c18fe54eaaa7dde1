// Calls the same scan in two shared libraries.
#include <cuda_runtime_api.h>

#include <algorithm>

extern "C" void scan_for_sm75(int* data, int size);
extern "C" void scan_for_this_gpu(int* data, int size);

int main() {
  constexpr int size = 3'000'000;
  void* memory = nullptr;
  if (cudaMallocManaged(&memory, size * sizeof(int)) != cudaSuccess) {
    return 1;
  }
  auto* const data = static_cast<int*>(memory);
  for (const auto scan : {scan_for_sm75, scan_for_this_gpu, scan_for_sm75}) {
    std::fill_n(data, size, 3);
    scan(data, size);
    for (int i = 0; i < size; ++i) {
      if (data[i] != 3 * (i + 1)) {
        return 1;
      }
    }
  }
}
