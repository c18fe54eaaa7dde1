// A program beside a library that was built with -fvisibility=hidden.
#include <gpuprim/policy.cuh>
#include <gpuprim/runtime/scratch_store.cuh>

#include <algorithm>
#include <cstdio>

extern "C" void scan_in_library(int* data, int size);

namespace {

bool library_is_right() {
  constexpr int size = 3'000'000;
  int* data = nullptr;
  if (cudaMallocManaged(&data, size * sizeof(int)) != cudaSuccess) {
    return false;
  }
  std::fill_n(data, size, 1);
  scan_in_library(data, size);
  return data[size - 1] == size;
}

// Of the store that the program sees.
bool has_kept_memory() {
  bool found = false;
  gpuprim::detail::stores().current(0).workspaces.for_each_free(
      [&](const auto& kept) { found |= kept.memory != nullptr; });
  return found;
}

} // namespace

int main() try {
  bool right = library_is_right() && has_kept_memory();
  gpuprim::release_scratch();
  right &= !has_kept_memory() && cudaDeviceReset() == cudaSuccess && library_is_right();
  return right ? 0 : 1;
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
