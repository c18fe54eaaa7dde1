// Compiling this must end: a long chain of remainders can send the optimiser into exponential work.
#include <gpuprim/reduce.cuh>
#include <gpuprim/scan.cuh>

namespace {

template <class T, class Wide, Wide Prime>
struct multiply_modulo {
  __host__ __device__ T operator()(T a, T b) const { return static_cast<T>(Wide{a} * b % Prime); }
};

template <class T, class Op>
void fold_both_ways(T* data, int size, Op op) {
  gpuprim::inclusive_scan(data, data + size, data, op);
  gpuprim::reduce(data, data + size, T{1}, op);
}

} // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): otherwise nothing would be compiled
void fold_residues(std::uint8_t* bytes, std::uint32_t* words, int size) {
  fold_both_ways(bytes, size, multiply_modulo<std::uint8_t, std::uint32_t, 251>{});
  fold_both_ways(words, size, multiply_modulo<std::uint32_t, std::uint64_t, 4'294'967'291>{});
}
