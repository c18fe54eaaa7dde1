// The size of a single pass's input. The kernel may read it from device memory, so that the host need not wait for it.
#pragma once

#include <gpuprim/base/common.cuh>

namespace gpuprim::detail {

class device_size {
public:
  // A size that the host knows.
  device_size(index_t size) : most_(size) {}

  // The value that `*count` has when the kernel runs, clamped to [0, most].
  template <class Integer>
  device_size(index_t most, const Integer* count)
      : most_(most), count_(reinterpret_cast<const unsigned char*>(count)), count_bytes_(size_of<Integer>),
        is_signed_(std::is_signed_v<Integer>) {
    static_assert(std::is_integral_v<Integer> && sizeof(Integer) <= sizeof(index_t));
  }

  // The grid and the scratch are made for this many.
  [[nodiscard]] index_t most() const { return most_; }

  // The count is read byte by byte, so that its type does not multiply the kernels.
  [[nodiscard]] __device__ index_t get() const {
    if (count_ == nullptr) {
      return most_;
    }
    std::uint64_t count = 0;
#pragma unroll 1
    for (int byte = count_bytes_ - 1; byte >= 0; --byte) {
      count = count << 8U | count_[byte];
    }
    const bool is_negative = is_signed_ && count >> (8 * count_bytes_ - 1) != 0;
    return is_negative ? 0 : static_cast<index_t>(min_of<std::uint64_t>(count, most_));
  }

private:
  index_t most_;
  const unsigned char* count_ = nullptr;
  int count_bytes_ = 0;
  bool is_signed_ = false;
};

} // namespace gpuprim::detail
