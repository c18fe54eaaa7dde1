// Element types at compile time, and loops over elements on the processor under test. The checks are built on these,
// and use no algorithm of gpuprim's or of a peer's.
#pragma once

#include "../machine.hpp"

#include <gpuprim/support/convert.cuh>

#include <algorithm>

namespace bench {

using gpuprim::detail::convert;
using gpuprim::detail::is_floating_v;

// Calls visit(T{}). Wrapping arithmetic is the same for signed and unsigned, so by default both share their code.
template <bool KeepSign = false, class Visit>
auto with_element_type(element type, Visit visit) {
  const auto as_signed = [&](auto value) {
    return visit(std::conditional_t<KeepSign, std::make_signed_t<decltype(value)>, decltype(value)>{});
  };
  switch (type) {
  case element::u8:
    return visit(std::uint8_t{});
  case element::i8:
    return as_signed(std::uint8_t{});
  case element::u16:
    return visit(std::uint16_t{});
  case element::i16:
    return as_signed(std::uint16_t{});
  case element::u32:
    return visit(std::uint32_t{});
  case element::i32:
    return as_signed(std::uint32_t{});
  case element::u64:
    return visit(std::uint64_t{});
  case element::i64:
    return as_signed(std::uint64_t{});
  case element::f16:
    return visit(__half{});
  case element::f32:
    return visit(float{});
  default:
    return visit(double{});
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
