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
  [[nodiscard]] __host__ __device__ index_t most() const { return most_; }

  // The elements that are known to exist without reading memory.
  [[nodiscard]] __device__ index_t least() const { return count_ == nullptr ? most_ : 0; }

  // Gives `end`, which is at most most(), or the size if that is less. The count is read byte by byte, so that its type
  // does not multiply the kernels.
  [[nodiscard]] __device__ index_t clamp(index_t end) const {
    // The hint keeps the rest of this function out of the path of a small call, whose time goes into fetching code.
    if (__builtin_expect(static_cast<long>(count_ == nullptr), 1) != 0) {
      return end;
    }
    std::uint64_t count = 0;
#pragma unroll 1
    for (int byte = count_bytes_ - 1; byte >= 0; --byte) {
      count = count << 8U | count_[byte];
    }
    const bool is_negative = is_signed_ && count >> (8 * count_bytes_ - 1) != 0;
    return is_negative ? 0 : static_cast<index_t>(min_of<std::uint64_t>(count, end));
  }

private:
  index_t most_;
  const unsigned char* count_ = nullptr;
  int count_bytes_ = 0;
  bool is_signed_ = false;
};

} // namespace gpuprim::detail
