// gpuprim::compare: its timing, its check of the results, and its report.
#include "../support/serial_strategies.cuh"
#include "../support/test.cuh"

#include <gpuprim/compare.cuh>
#include <gpuprim/reduce.cuh>

#include <cuda/std/tuple>
#include <thrust/host_vector.h>
#ifndef GPUPRIM_ON_EXECUTOR
#include <thrust/device_vector.h>
#endif

#include <cmath>
#include <complex>
#include <memory>
#include <sstream>

using namespace test;

namespace {

using gpuprim::result_check;

std::string printed(const gpuprim::comparison& report) {
  std::ostringstream text;
  text << report;
  return text.str();
}

// What compare makes of a second policy's result, if the first gives `first`.
template <class Result>
result_check verdict_on(const Result& first, const Result& second, gpuprim::result_tolerance tolerance = {}) {
  int calls = 0;
  constexpr int calls_each = 22;
  const auto work = [&](auto /*policy*/) { return calls++ < calls_each ? first : second; };
  const auto report = gpuprim::compare(work, tolerance, gpuprim::host, gpuprim::host);
  REQUIRE(calls == 2 * calls_each);
  return report.timings()[1].result;
}

struct skips_most {
  static constexpr const char* name = "skips_most";

  template <class In, class Out, class T, class Op>
  static void reduce(gpuprim::strategy_call call, In in, int64_t size, Out out, T init, Op op) {
    gpuprim::reduce_into(gpuprim::tuned.on(call.stream()), in, in + size / 16, out, init, op);
  }
};

struct with_misspelt_reduce : serial_rest {
  static constexpr const char* name = "misspelt";
  template <class... Arguments>
  static void reduse(const Arguments&... /*arguments*/) {}
};

struct with_equality {
  int value;
  bool operator==(const with_equality& other) const { return value == other.value; }
};

} // namespace

GPU_TEST("compare runs the work under each policy and names the fastest") {
  const buffer<int> in(place::device, std::vector<int>(1000, 3));
  std::string seen;
  const auto report = gpuprim::compare([&](gpuprim::any_policy policy) {
    CHECK(gpuprim::reduce(policy, in.begin(), in.end()) == 3000);
    seen += contains(seen, policy.name()) ? "" : std::string(policy.name()) + " ";
  });
  CHECK(seen == "naive shared_memory warp_shuffle tuned ");
  CHECK(contains(seen, report.fastest().name()));

  const gpuprim::comparison made_up(
      {{"naive", 2, 2, 2, 3, gpuprim::naive}, {"host", 0.5, 0.5, 0.5, 3, {}}, {"tuned", 1, 1, 1, 3, gpuprim::tuned}});
  CHECK((made_up.fastest() == gpuprim::tuned));
}

HOST_TEST("compare passes chosen policies as their own types") {
  const std::vector<int> values{1, 2, 3};
  int calls = 0;
  const auto report = gpuprim::compare(
      [&](auto policy) { calls += gpuprim::reduce(policy, values.begin(), values.end()) / 6; }, gpuprim::host);
  REQUIRE(report.timings().size() == 1);
  CHECK(calls == report.timings()[0].runs + 1);
  std::ostringstream text;
  text << report;
  CHECK(contains(text.str(), "\nhost "));
  CHECK_REFUSED("none was compared", report.fastest());
}

HOST_TEST("integers must be equal, and floats agree within a tolerance") {
  CHECK((verdict_on(5, 5) == result_check::agrees));
  CHECK((verdict_on(INT64_MAX, INT64_MAX - 1) == result_check::differs));
  CHECK((verdict_on(1000.F, 1000.01F) == result_check::agrees));
  CHECK((verdict_on(1000.F, 1001.F) == result_check::differs));
  CHECK((verdict_on(1000.0, 1000.01) == result_check::differs));
  CHECK((verdict_on(1000.F, 1001.F, {0.01}) == result_check::agrees));
  CHECK((verdict_on(1000.F, 1000.01F, {0}) == result_check::differs));
  CHECK((verdict_on(1e-9, -1e-9, {{}, 1e-6}) == result_check::agrees));
  CHECK((verdict_on(__float2half(100), __float2half(101)) == result_check::agrees));
  CHECK((verdict_on(NAN, NAN) == result_check::agrees));
  CHECK((verdict_on(1.F, NAN) == result_check::differs));
  CHECK((verdict_on(INFINITY, INFINITY) == result_check::agrees));
  CHECK((verdict_on(INFINITY, 1.F) == result_check::differs));
}

HOST_TEST("containers are compared part by part, and other types by their ==") {
  using floats = std::vector<float>;
  CHECK((verdict_on(floats{1000, 1e-4F}, floats{1000, -1e-4F}) == result_check::agrees));
  CHECK((verdict_on(floats{1000, 1}, floats{1000, 2}) == result_check::differs));
  CHECK((verdict_on(floats{1}, floats{1, 1}) == result_check::differs));
  CHECK((verdict_on(std::vector{true}, std::vector{false}) == result_check::differs));
  CHECK((verdict_on(thrust::host_vector<int>(3, 1), thrust::host_vector<int>(3, 2)) == result_check::differs));
  CHECK((verdict_on(std::array{1.F, 2.F}, std::array{1.F, 2.00001F}) == result_check::agrees));
  CHECK((verdict_on(std::pair(1, 2.F), std::pair(1, 2.00001F)) == result_check::agrees));
  CHECK((verdict_on(std::tuple(1, floats{2}), std::tuple(2, floats{2})) == result_check::differs));
  CHECK((verdict_on(cuda::std::tuple(1, 2.F), cuda::std::tuple(1, 2.00001F)) == result_check::agrees));
  CHECK((verdict_on(std::complex(1.F, 0.F), std::complex(1.F, 1e-6F)) == result_check::agrees));
  CHECK((verdict_on(std::string("a"), std::string("b")) == result_check::differs));
  CHECK((verdict_on(with_equality{1}, with_equality{2}) == result_check::differs));
}

HOST_TEST("work whose result cannot be compared is still timed, and the report says so") {
  CHECK((verdict_on(float2{1, 2}, float2{3, 4}) == result_check::incomparable));
  CHECK((verdict_on(std::vector<float2>(1), std::vector<float2>(2)) == result_check::incomparable));
  CHECK(
      contains(printed(gpuprim::compare([](auto) { return std::make_unique<int>(); }, gpuprim::host)), "their types"));
  CHECK(contains(printed(gpuprim::compare([](auto) {}, gpuprim::host)), "returns no result"));

  int calls = 0;
  const auto counting = gpuprim::compare([&](auto) { return ++calls; }, gpuprim::host, gpuprim::host);
  CHECK(!counting.results_differ());
  CHECK(contains(printed(counting), "changes from call to call"));
}

GPU_TEST("a policy that skips most of the data is marked, wherever it stands, and is not the fastest") {
  const buffer<float> in(place::device, std::vector<float>(160, 1));
  const auto sum = [&](auto policy) { return gpuprim::reduce(policy, in.begin(), in.end()); };
  constexpr auto wrong = gpuprim::make_policy<skips_most>(gpuprim::tuned);
  const auto report = gpuprim::compare(sum, wrong, wrong, gpuprim::naive);
  CHECK((report.timings()[0].result == result_check::differs));
  CHECK((report.timings()[2].result == result_check::agrees));
  CHECK(report.results_differ());
  CHECK(report.fastest_of_all().name == "naive");
  CHECK(contains(printed(report), "x  RESULT DIFFERS\nnaive"));
}

GPU_TEST("among the built-in policies, the one that stands alone is marked") {
  const auto report = gpuprim::compare([](gpuprim::any_policy policy) { return policy == gpuprim::tuned ? 1 : 2; });
  CHECK((report.timings()[0].result == result_check::agrees));
  CHECK((report.timings()[3].result == result_check::differs));
  CHECK((report.fastest() != gpuprim::tuned));
}

HOST_TEST("the fastest of all may be a policy of one's own, but fastest() gives a built-in one") {
  const gpuprim::comparison report({{"tuned", 2, 2, 2, 3, gpuprim::tuned, result_check::agrees},
                                    {"wrong", 0.5, 0.5, 0.5, 3, {}, result_check::differs},
                                    {"mine", 1, 1, 1, 3, {}, result_check::agrees}});
  CHECK(report.fastest_of_all().name == "mine");
  CHECK((report.fastest() == gpuprim::tuned));
  CHECK(contains(printed(report), "The fastest is mine."));
}

GPU_TEST("the report says when a policy ran only its base") {
  const buffer<int> in(place::device, std::vector<int>{1, 2});
  const auto report = gpuprim::compare([&](auto policy) { return gpuprim::reduce(policy, in.begin(), in.end(), 5); },
                                       gpuprim::make_policy<serial_reduce>(gpuprim::tuned),
                                       gpuprim::make_policy<with_misspelt_reduce>(gpuprim::tuned), gpuprim::tuned);
  CHECK(report.timings()[0].name == "serial_reduce");
  CHECK(!report.timings()[0].ran_only_base);
  CHECK(report.timings()[1].ran_only_base);
  CHECK(!report.timings()[2].ran_only_base);
  CHECK(contains(printed(report), "ran only its base"));
  CHECK(contains(printed(report), "All results agree."));
}

#ifndef GPUPRIM_ON_EXECUTOR // whose Thrust has no device
GPU_TEST("a result in device memory is copied before the next policy overwrites it") {
  thrust::device_vector<float> out(3);
  const auto write = [&](gpuprim::any_policy policy) { out[2] = policy == gpuprim::naive ? 1.F : 2.F; };
  const auto whole = gpuprim::compare([&](gpuprim::any_policy policy) -> const auto& { return write(policy), out; });
  const auto last = gpuprim::compare([&](gpuprim::any_policy policy) { return write(policy), out[2]; });
  for (const gpuprim::comparison& report : {whole, last}) {
    CHECK((report.timings()[0].result == result_check::differs));
    CHECK((report.timings()[1].result == result_check::agrees));
  }
}
#endif
