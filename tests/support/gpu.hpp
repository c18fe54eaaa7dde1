#pragma once

#include <cuda_runtime_api.h>

namespace test {

inline constexpr int skipped_status = 77;

inline bool has_gpu() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

} // namespace test
