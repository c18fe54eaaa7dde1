// Each mistake must draw one message, the one that CMakeLists.txt expects of it.
#include <gpuprim/gpuprim.cuh>

#include <functional>

#ifdef MISTAKES
struct misspelt {
  static constexpr const char* name = "misspelt";
  static void reduse();
};

struct two_ints {
  int parts[2];
};

__global__ void exchange_unaligned(two_ints* cell) { gpuprim::atomic_update(cell, {}, gpuprim::exchange{}); }
#endif

int main() try {
  [[maybe_unused]] double in[2] = {};
  [[maybe_unused]] double out[2] = {};
  [[maybe_unused]] const std::plus<> plus;
  [[maybe_unused]] const auto policy = gpuprim::host;

#ifdef MISTAKES
  gpuprim::inclusive_scan(policy, in, in + 2, out, 0.0);
  gpuprim::exclusive_scan(policy, in, in + 2, out, plus);
  gpuprim::inclusive_scan(policy, in, in + 2, out, plus, 0.0);
  gpuprim::reduce(policy, in, in + 2, plus);
  gpuprim::transform(policy, in, in + 2, out, [] __device__(double x) { return x; });
  gpuprim::transform(policy, in, in + 2, out, [] __device__(double x) -> double { return x; });
  gpuprim::copy_if(policy, in, in + 2, out, [] __device__(double x) { return x > 0; });
  gpuprim::offset_segments(in, in + 2);
  gpuprim::histogram(policy, in, in + 2, gpuprim::index_bins(2), out);
  gpuprim::even_bins(0.5, 1.0, 10);
  const gpuprim::any_policy any = policy;
  gpuprim::with_block_size<100>(gpuprim::tuned);
  gpuprim::with_items_per_thread<4>(gpuprim::host);
  gpuprim::make_policy<misspelt>(gpuprim::tuned);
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
