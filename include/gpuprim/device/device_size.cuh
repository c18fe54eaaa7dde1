// The size of an input. It may lie in device memory, so that the host need not wait for it. The host then knows only a
// bound, for which it makes the grid and the scratch, and each kernel reads the size for itself.
#pragma once

#include <gpuprim/base/common.cuh>

namespace gpuprim::detail {

class device_size {
public:
  // A size that the host knows.
  __host__ __device__ device_size(index_t size = INT64_MAX) : most_(size) {}

  // The value that `*count` has when the kernel runs, clamped to [0, most]. Its type does not multiply the kernels.
  template <class Integer>
  device_size(index_t most, const Integer* count)
      : most_(most), count_(count), count_bytes_(size_of<Integer>), is_signed_(std::is_signed_v<Integer>) {
    static_assert(std::is_integral_v<Integer> && sizeof(Integer) <= sizeof(index_t),
                  "gpuprim: the count of up_to must point to an integer of up to 64 bits");
  }

  [[nodiscard]] __host__ __device__ index_t most() const { return most_; }
  [[nodiscard]] const void* count() const { return count_; }
  [[nodiscard]] int count_bytes() const { return count_bytes_; }

  // The hint keeps the other case out of the path of a small call, whose time goes into fetching code.
  [[nodiscard]] __host__ __device__ bool is_known() const {
    return __builtin_expect(static_cast<long>(count_ == nullptr), 1) != 0;
  }

  [[nodiscard]] __host__ __device__ index_t now() const { return clamp(most_); }

  // Gives `end`, which is at most most(), or the size if that is less.
  [[nodiscard]] __host__ __device__ index_t clamp(index_t end) const {
    return is_known() ? end : min_of(max_of<index_t>(read_count() - skipped_, 0), end);
  }

  // The same count under another bound.
  [[nodiscard]] __host__ __device__ device_size at_most(index_t most) const {
    device_size bounded = *this;
    bounded.most_ = most;
    return bounded;
  }

  // What is left without the first `skipped` elements. A negative number adds some.
  [[nodiscard]] __host__ __device__ device_size after(index_t skipped) const {
    device_size rest = at_most(most_ - skipped);
    rest.skipped_ += skipped;
    return rest;
  }

private:
  index_t most_;
  const void* count_ = nullptr;
  index_t skipped_ = 0;
  int count_bytes_ = 0;
  bool is_signed_ = false;

  [[nodiscard]] __host__ __device__ index_t read_count() const {
    using any_16 [[gnu::may_alias]] = std::uint16_t;
    using any_32 [[gnu::may_alias]] = std::uint32_t;
    using any_64 [[gnu::may_alias]] = std::uint64_t;
    const std::uint64_t bits = count_bytes_ == 8   ? *static_cast<const any_64*>(count_)
                               : count_bytes_ == 4 ? *static_cast<const any_32*>(count_)
                               : count_bytes_ == 2 ? *static_cast<const any_16*>(count_)
                                                   : *static_cast<const unsigned char*>(count_);
    const bool is_negative = is_signed_ && bits >> (8 * count_bytes_ - 1) != 0;
    return is_negative ? 0 : static_cast<index_t>(min_of<std::uint64_t>(bits, INT64_MAX - 1));
  }
};

// A size, or the number of parts into which it is cut. The named policies leave a total for each part, and take those
// as the input of their next pass.
class pass_size {
public:
  pass_size(index_t size) : pass_size(device_size(size)) {}
  pass_size(const device_size& elements) : elements_(elements), most_(elements.most()) {}

  [[nodiscard]] index_t most() const { return most_; }
  [[nodiscard]] bool is_known() const { return elements_.is_known(); }
  [[nodiscard]] __device__ index_t now() const {
    return elements_.is_known() ? most_ : divide_up(elements_.now(), each_);
  }

  [[nodiscard]] pass_size in_parts_of(index_t each) const {
    pass_size parts = *this;
    parts.most_ = divide_up(most_, each);
    parts.each_ = each_ * min_of(each, most_);
    return parts;
  }

private:
  device_size elements_;
  index_t most_;
  index_t each_ = 1;
};

} // namespace gpuprim::detail
