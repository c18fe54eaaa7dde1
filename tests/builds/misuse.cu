// Each mistake is compiled on its own, and must draw the message that CMakeLists.txt expects of it.
#include <gpuprim/gpuprim.cuh>

#include <functional>

int main() try {
  [[maybe_unused]] double in[2] = {};
  [[maybe_unused]] double out[2] = {};
  [[maybe_unused]] const std::plus<> plus;
  [[maybe_unused]] const auto policy = gpuprim::host;

#ifdef INIT_AS_OPERATOR
  gpuprim::inclusive_scan(policy, in, in + 2, out, 0.0);
#elif defined(OPERATOR_AS_INIT)
  gpuprim::exclusive_scan(policy, in, in + 2, out, plus);
#elif defined(INIT_AND_OPERATOR_SWAPPED)
  gpuprim::inclusive_scan(policy, in, in + 2, out, plus, 0.0);
#elif defined(REDUCE_WITHOUT_INIT)
  gpuprim::reduce(policy, in, in + 2, plus);
#elif defined(DEVICE_LAMBDA_ON_HOST)
  gpuprim::transform(policy, in, in + 2, out, [] __device__(double x) { return x; });
#elif defined(TYPED_DEVICE_LAMBDA_ON_HOST)
  gpuprim::transform(policy, in, in + 2, out, [] __device__(double x) -> double { return x; });
#elif defined(DEVICE_PREDICATE_ON_HOST)
  gpuprim::copy_if(policy, in, in + 2, out, [] __device__(double x) { return x > 0; });
#elif defined(FLOATING_OFFSETS)
  gpuprim::offset_segments(in, in + 2);
#elif defined(FLOATING_COUNTERS)
  gpuprim::histogram(policy, in, in + 2, gpuprim::index_bins(2), out);
#elif defined(FLOATING_COUNT)
  gpuprim::even_bins(0.5, 1.0, 10);
#elif defined(HOST_IN_ANY_POLICY)
  const gpuprim::any_policy any = policy;
#elif defined(NARROW_INIT)
  gpuprim::reduce(policy, in, in + 2, 0);
#elif defined(NARROW_INIT_AFTER_TRANSFORM)
  gpuprim::transform_reduce(in, in + 2, [] __device__(double x) { return x; }, 0, plus);
#else // none of these may warn
  gpuprim::reduce(policy, in, in + 2, 0.0);
  gpuprim::exclusive_scan(policy, in, in + 2, out, 0.F); // the output widens it
#endif
} catch (const std::exception& /*failure*/) {
  return 1;
}
