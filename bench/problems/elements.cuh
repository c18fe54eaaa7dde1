// Element types at compile time, and loops over elements on the processor under test. The checks are built on these,
// and use no algorithm of gpuprim's or of a peer's.
#pragma once

#include "../machine.hpp"

#include <gpuprim/types/convert.cuh>

#include <algorithm>
#include <optional>
#include <tuple>

namespace bench {

using gpuprim::detail::convert;
using gpuprim::detail::is_floating_v;

// In the order of `element`.
using element_types = std::tuple<std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, std::uint32_t, std::int32_t,
                                 std::uint64_t, std::int64_t, __half, float, double>;

// A file of problems is compiled for the one type that BENCH_ELEMENT names, or else for all.
#ifdef BENCH_ELEMENT
constexpr std::optional built_element = element::BENCH_ELEMENT;
#else
constexpr std::optional<element> built_element;
#endif

// Calls visit(T{}). Wrapping arithmetic is the same for signed and unsigned, so by default both share their code.
template <bool KeepSign = false, std::size_t Index = static_cast<std::size_t>(built_element.value_or(element::u8)),
          class Visit>
auto with_element_type([[maybe_unused]] element type, Visit visit) {
  if constexpr (!built_element && Index + 1 < std::tuple_size_v<element_types>) {
    if (static_cast<std::size_t>(type) != Index) {
      return with_element_type<KeepSign, Index + 1>(type, visit);
    }
  }
  using T = std::tuple_element_t<Index, element_types>;
  if constexpr (std::is_integral_v<T> && !KeepSign) {
    return visit(std::make_unsigned_t<T>{});
  } else {
    return visit(T{});
  }
}

template <class Body>
__global__ void for_each_kernel(int64_t count, Body body) {
  for (int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += int64_t{gridDim.x} * blockDim.x) {
    body(i);
  }
}

template <class Body>
void for_each_index(int64_t count, Body body) {
  if (has_gpu()) {
    constexpr int threads = 128;
    for_each_kernel<<<std::min<int64_t>(count / threads + 1, 1 << 16), threads>>>(count, body);
    check_cuda(cudaGetLastError());
  } else {
    for (int64_t i = 0; i < count; ++i) {
      body(i);
    }
  }
}

template <class T>
std::vector<T> to_host(const memory& source) {
  std::vector<T> values(source.bytes() / sizeof(T));
  source.copy_to(values.data());
  return values;
}

template <class T>
memory from_host(const std::vector<T>& values) {
  memory copy(static_cast<int64_t>(values.size() * sizeof(T)));
  copy.copy_from(values.data());
  return copy;
}

template <class T>
memory array_of(int64_t size, int64_t offset = 0) {
  constexpr auto bytes = static_cast<int64_t>(sizeof(T));
  return memory(size * bytes, offset * bytes);
}

template <class Condition>
struct flag_failure {
  Condition holds;
  int* failed;

  __host__ __device__ void operator()(int64_t i) const {
    if (!holds(i)) {
      *failed = 1;
    }
  }
};

template <class Condition>
bool all_indices(int64_t count, Condition holds) {
  const memory failed = from_host(std::vector<int>{0});
  for_each_index(count, flag_failure<Condition>{holds, failed.data<int>()});
  return to_host<int>(failed)[0] == 0;
}

} // namespace bench
