// One call under one policy, whose PTX strategy_instructions_test.py reads. It defines POLICY and one of the others.
#if defined(TRANSFORM_STRUCTS) || defined(TRANSFORM_FLOATS)
#include <gpuprim/transform.cuh>
#elif defined(REDUCE) || defined(REDUCE_WITHOUT_ATOMIC)
#include <gpuprim/reduce.cuh>
#elif defined(SCAN)
#include <gpuprim/scan.cuh>
#elif defined(HISTOGRAM)
#include <gpuprim/histogram.cuh>
#elif defined(TRANSPOSE)
#include <gpuprim/transpose.cuh>
#else
#include <gpuprim/select.cuh>
#endif

#ifndef POLICY
#define POLICY tuned
#endif

// NOLINTBEGIN(misc-use-internal-linkage): the compiler must not drop them
struct any_function {
  __device__ float3 operator()(float3 p) const { return {p.y, p.z, p.x}; }
  __device__ float operator()(float x) const { return x + 1; }
  __device__ float operator()(float a, float b) const { return a + b; }
};

void call(float* in, [[maybe_unused]] float* out, std::int64_t size) {
  constexpr auto policy = gpuprim::POLICY;
#ifdef TRANSFORM_STRUCTS
  auto* const points = reinterpret_cast<float3*>(in);
  gpuprim::transform(policy, points, points + size, points, any_function{});
#elif defined(TRANSFORM_FLOATS)
  gpuprim::transform(policy, in, in + size, out, any_function{});
#elif defined(REDUCE)
  gpuprim::reduce_into(policy, in, in + size, out);
#elif defined(REDUCE_WITHOUT_ATOMIC)
  gpuprim::reduce_into(policy, in, in + size, out, 0.F, any_function{});
#elif defined(SCAN)
  gpuprim::inclusive_scan(policy, in, in + size, out);
#elif defined(HISTOGRAM)
  gpuprim::histogram(policy, in, in + size, gpuprim::index_bins(100), reinterpret_cast<int*>(out));
#elif defined(TRANSPOSE)
  gpuprim::transpose(policy, in, out, size, size);
#else
  gpuprim::unordered_copy_if(policy, in, in + size, out, any_function{});
#endif
}
// NOLINTEND(misc-use-internal-linkage)
