// Samples whose bins are known, and the sums that a histogram of them must give.
#pragma once

#include "contenders.cuh"
#include "fields.cuh"

namespace bench {

struct random_bin {
  distribution spread;
  int64_t size;
  int64_t count;

  explicit random_bin(const workload& work) : spread(work.spread), size(work.size), count(work.bins) {}

  __host__ __device__ int operator()(int64_t i) const {
    return static_cast<int>(random_level(spread, ~std::uint64_t{0} - i, i, size, static_cast<double>(count)));
  }
};

template <class Number>
__host__ __device__ void add_atomically(Number* sum, Number value) {
#ifdef __CUDA_ARCH__
  atomicAdd(sum, value);
#else
  *sum += value; // the host's loops are serial
#endif
}

template <class Field, int Count>
__host__ __device__ void add_atomically(fields<Field, Count>* sum, const fields<Field, Count>& value) {
  for (int i = 0; i < Count; ++i) {
    add_atomically(sum->at + i, value.at[i]);
  }
}

// Atomics on one address take turns. So a thread first adds up a run of one bin, and there are copies of a few bins.
template <class Sum, class Weight>
struct add_stretch {
  static constexpr int64_t length = 64;

  random_bin bin_of;
  Weight weight_of;
  Sum* sums;
  int64_t copies;

  __host__ __device__ void operator()(int64_t stretch) const {
    const int64_t end = (stretch + 1) * length < bin_of.size ? (stretch + 1) * length : bin_of.size;
    Sum run{};
    for (int64_t i = stretch * length; i < end; ++i) {
      run = run + weight_of(i);
      if (i + 1 == end || bin_of(i + 1) != bin_of(i)) {
        add_atomically(sums + stretch % copies * bin_of.count + bin_of(i), run);
        run = {};
      }
    }
  }
};

template <class Sum>
struct fold_copies {
  const Sum* sums;
  int64_t bins;
  int64_t copies;

  __host__ __device__ Sum operator()(int64_t bin) const {
    Sum total{};
    for (int64_t copy = 0; copy < copies; ++copy) {
      total = total + sums[copy * bins + bin];
    }
    return total;
  }
};

template <class T>
struct always {
  T value;

  __host__ __device__ T operator()(int64_t /*i*/) const { return value; }
};

template <class Sum, class Weight>
memory expected_sums(const workload& work, Weight weight_of) {
  using adder = add_stretch<Sum, Weight>;
  const int64_t copies = std::clamp<int64_t>((1 << 20) / work.bins, 1, 256);
  const memory sums = array_from<Sum>(copies * work.bins, always<Sum>{});
  for_each_index((work.size - 1) / adder::length + 1, adder{random_bin(work), weight_of, sums.data<Sum>(), copies});
  return array_from<Sum>(work.bins, fold_copies<Sum>{sums.data<Sum>(), work.bins, copies});
}

template <class T>
struct are_equal {
  const T* a;
  const T* b;

  __host__ __device__ bool operator()(int64_t i) const { return a[i] == b[i]; }
};

struct is_at_most {
  const unsigned* counts;
  unsigned most;

  __host__ __device__ bool operator()(int64_t i) const { return counts[i] <= most; }
};

inline bool has_bin_above(const memory& counts, unsigned most) {
  return !all_indices(counts.bytes() / static_cast<int64_t>(sizeof(unsigned)),
                      is_at_most{counts.data<unsigned>(), most});
}

} // namespace bench
