// Each mistake must draw one message, the one that CMakeLists.txt expects of it.
#include <gpuprim/gpuprim.cuh>

#include <functional>

#ifdef MISTAKES
struct misspelt {
  static constexpr const char* name = "misspelt";
  static void reduse();
};

struct wrong_signatures {
  static constexpr const char* name = "wrong";

  template <class In, class Out, class T>
  static void reduce(gpuprim::strategy_call call, In in, std::int64_t size, Out out, T init);
  template <class... Arguments>
  void scan(Arguments... arguments);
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

  int counts[2] = {};
  gpuprim::histogram(in, in + 2, 256, counts);
  gpuprim::weighted_histogram(in, in + 2, in, in, out);
  gpuprim::segmented_reduce(in, in + 2, counts, out);
  gpuprim::segmented_inclusive_scan(in, in + 2, 2, out);
  gpuprim::transform(in, in + 2, out, [](double x) { return x; });
  gpuprim::reduce(in, in + 2, 0.0, gpuprim::commutative([](double a, double b) { return a + b; }));
  gpuprim::count_if(gpuprim::naive, in, in + 2, [&](auto x) { return x > in[0]; });
  gpuprim::remove_if(in, in + 2, [](double x) { return x > 0; });
  gpuprim::for_each(in, in + 2, [](double& x) { ++x; });
  gpuprim::inclusive_scan(policy, in, in + 2, out, gpuprim::exact_plus{});
  gpuprim::reduce(policy, in, in + 2, 0, gpuprim::exact_plus{});
  gpuprim::reduce_by_bin(in, in + 2, in, gpuprim::index_bins(2), out, 0.0,
                         [] __device__(double a, double b) { return a + b; });
  constexpr auto wrong = gpuprim::make_policy<wrong_signatures>(gpuprim::tuned);
  gpuprim::reduce(wrong, in, in + 2);
  gpuprim::inclusive_scan(wrong, in, in + 2, out);
#elif defined(NARROW_INIT)
  gpuprim::reduce(policy, in, in + 2, 0);
#elif defined(NARROW_INIT_AFTER_TRANSFORM)
  gpuprim::transform_reduce(in, in + 2, [] __device__(double x) { return x; }, 0, plus);
#else // none of these may warn
  gpuprim::reduce(policy, in, in + 2, 0.0);
  gpuprim::exclusive_scan(policy, in, in + 2, out, 0.F); // the output widens it
  gpuprim::transform(policy, in, in + 2, out, [](double x) { return x; });
  gpuprim::transform(in, in + 2, out, [] __host__ __device__(double x) { return x; });
#endif
} catch (const std::exception& /*failure*/) {
  return 1;
}
