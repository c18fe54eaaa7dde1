// Seeded data, and the sizes at which kernels change their behaviour.
#pragma once

#include "seed.hpp"

#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

namespace test {

// For the executor and for compute-sanitizer, which are a thousand times slower than a GPU.
inline bool small_sizes = false;

inline std::int64_t sized(std::int64_t small, std::int64_t full) { return small_sizes ? small : full; }

// SplitMix64: the same sequence with every standard library, and no heavy header.
class random {
public:
  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 30U) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27U) * 0x94d049bb133111ebU;
    return mixed ^ mixed >> 31U;
  }

  std::int64_t between(std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(bits() % static_cast<std::uint64_t>(most - least + 1));
  }

  double real(double least, double most) {
    return least + (most - least) * 0x1p-53 * static_cast<double>(bits() >> 11U);
  }

  // Each order of magnitude is as likely as any other.
  std::int64_t size_up_to(std::int64_t most) {
    return static_cast<std::int64_t>(std::exp(real(0, std::log(most + 1))));
  }

  // Elements by which to miss a 256-byte boundary; none half of the time.
  int misalignment() { return bits() % 2 == 0 ? 0 : static_cast<int>(between(1, 17)); }

  template <class Make>
  auto vector_of(std::int64_t size, Make make) {
    std::vector<decltype(make())> values;
    values.reserve(size);
    for (std::int64_t i = 0; i < size; ++i) {
      values.push_back(make());
    }
    return values;
  }

  // Whole numbers, so that even floats add up exactly in any order.
  template <class T>
  std::vector<T> integers(std::int64_t size, std::int64_t least, std::int64_t most) {
    return vector_of(size, [&] { return static_cast<T>(between(least, most)); });
  }

  template <class T>
  std::vector<T> reals(std::int64_t size, double least, double most) {
    return vector_of(size, [&] { return static_cast<T>(real(least, most)); });
  }

  template <class T>
  std::vector<T> any_bits(std::int64_t size) {
    const std::vector<std::uint64_t> words = vector_of(size * sizeof(T) / 8 + 1, [&] { return bits(); });
    std::vector<T> values(size);
    if (size > 0) {
      std::memcpy(static_cast<void*>(values.data()), words.data(), size * sizeof(T));
    }
    return values;
  }

private:
  std::uint64_t state_ = base_seed();
};

// Either side of a warp, a block, and each strategy's tiles for elements of that size; then large and random ones.
inline std::vector<std::int64_t> edge_sizes(random& generator, int element_bytes) {
  std::vector<std::int64_t> sizes{0, 1, 2, 31, 32, 33, 255, 256, 257};
  for (const int tile_bytes : {2048, 8192, 14336, 16384, 32768, 65536}) {
    for (const int offset : {-1, 0, 1}) {
      if (!small_sizes || tile_bytes / element_bytes <= 12000) {
        sizes.push_back(tile_bytes / element_bytes + offset);
      }
    }
  }
  if (!small_sizes) { // where tuned scan turns to large tiles, and a whole number of those
    for (const int bytes : {2 << 20, 40 * 53248}) {
      sizes.insert(sizes.end(), {bytes / element_bytes - 1, bytes / element_bytes, bytes / element_bytes + 1});
    }
  }
  sizes.push_back(sized(140'001, 40'000'003) / element_bytes);
  for (int i = 0; i < sized(2, 12); ++i) {
    sizes.push_back(generator.size_up_to(sized(60'000, 10'000'000) / element_bytes));
  }
  return sizes;
}

} // namespace test
