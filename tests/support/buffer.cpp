#include "buffer.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <stdexcept>

namespace test {
namespace {

constexpr unsigned char poison = 0xa5;
constexpr std::align_val_t host_alignment{256};

void require(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

void copy(place where, void* to, const void* from, std::size_t bytes) {
  if (bytes > 0 && where == place::host) {
    std::memcpy(to, from, bytes);
  } else if (bytes > 0) {
    require(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    require(cudaStreamSynchronize(nullptr)); // a copy from pageable memory may return before it has arrived
  }
}

bool is_poison(const unsigned char* first, std::size_t size) {
  return std::all_of(first, first + size, [](unsigned char byte) { return byte == poison; });
}

} // namespace

byte_buffer::byte_buffer(place where, const void* contents, std::size_t size, std::size_t front_guard,
                         std::size_t back_guard)
    : where_(where), size_(size), front_guard_(front_guard), back_guard_(back_guard) {
  std::vector<unsigned char> image(front_guard + size + back_guard, poison);
  if (contents != nullptr) {
    copy(place::host, image.data() + front_guard, contents, size);
  }
  void* memory = nullptr;
  if (where == place::host) {
    memory = operator new(image.size(), host_alignment);
  } else {
    require(cudaMalloc(&memory, image.size()));
  }
  memory_ = static_cast<unsigned char*>(memory);
  copy(where, memory_, image.data(), image.size());
}

byte_buffer::~byte_buffer() {
  if (where_ == place::host) {
    operator delete(memory_, host_alignment);
  } else {
    cudaFree(memory_);
  }
}

std::vector<unsigned char> byte_buffer::read() const {
  std::vector<unsigned char> image(front_guard_ + size_ + back_guard_);
  copy(where_, image.data(), memory_, image.size());
  const unsigned char* const first = image.data() + front_guard_;
  if (!is_poison(image.data(), front_guard_) || !is_poison(first + size_, back_guard_)) {
    throw std::runtime_error("a guard byte beside a buffer was overwritten");
  }
  return {first, first + size_};
}

bool byte_buffer::is_untouched() const { return is_poison(read().data(), size_); }

std::string difference(const std::vector<unsigned char>& actual, const void* expected, std::size_t count,
                       std::size_t element_bytes) {
  if (actual.size() != count * element_bytes) {
    return "the sizes differ";
  }
  if (count == 0 || std::memcmp(actual.data(), expected, actual.size()) == 0) {
    return "";
  }
  const auto place = std::mismatch(actual.begin(), actual.end(), static_cast<const unsigned char*>(expected)).first;
  return "element " + std::to_string((place - actual.begin()) / element_bytes) + " of " + std::to_string(count) +
         " differs";
}

} // namespace test
