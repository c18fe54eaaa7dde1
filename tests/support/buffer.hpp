// Test data in the memory that a policy works on. Outputs start poisoned, between guard bytes that read() checks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace test {

enum class place : std::uint8_t { host, device };

class byte_buffer {
public:
  // Poisoned if `contents` is null.
  byte_buffer(place where, const void* contents, std::size_t size, std::size_t front_guard, std::size_t back_guard);
  byte_buffer(const byte_buffer&) = delete;
  byte_buffer& operator=(const byte_buffer&) = delete;
  ~byte_buffer();

  [[nodiscard]] unsigned char* data() const { return memory_ + front_guard_; }
  [[nodiscard]] std::vector<unsigned char> read() const;
  [[nodiscard]] bool is_untouched() const;

private:
  place where_;
  std::size_t size_;
  std::size_t front_guard_;
  std::size_t back_guard_;
  unsigned char* memory_ = nullptr;
};

// Empty if the two are the same, bit for bit; otherwise where they first differ.
std::string difference(const std::vector<unsigned char>& actual, const void* expected, std::size_t count,
                       std::size_t element_bytes);

template <class T>
class buffer {
public:
  // An input ends where its allocation does, so that sanitizers see a read beyond it.
  buffer(place where, const std::vector<T>& values, int misalignment = 0)
      : bytes_(where, values.data(), values.size() * sizeof(T), misalignment * alignof(T), 0), size_(values.size()) {}

  buffer(place where, std::int64_t size, int misalignment = 0)
      : bytes_(where, nullptr, size * sizeof(T), guard_bytes + misalignment * alignof(T), guard_bytes), size_(size) {}

  [[nodiscard]] T* begin() const { return reinterpret_cast<T*>(bytes_.data()); }
  [[nodiscard]] T* end() const { return begin() + size_; }
  [[nodiscard]] bool is_untouched() const { return bytes_.is_untouched(); }

  [[nodiscard]] std::vector<T> read() const {
    const std::vector<unsigned char> bytes = bytes_.read();
    const auto* const first = reinterpret_cast<const T*>(bytes.data());
    return {first, first + size_};
  }

  [[nodiscard]] std::string difference_from(const std::vector<T>& expected) const {
    return difference(bytes_.read(), expected.data(), expected.size(), sizeof(T));
  }

private:
  static constexpr std::size_t guard_bytes = 256;

  byte_buffer bytes_;
  std::size_t size_;
};

} // namespace test
