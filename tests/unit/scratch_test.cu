// Where scratch comes from, how much there is, and what happens when there is none.
#include "../support/operands.cuh"
#include "../support/resource.hpp"
#include "../support/test.cuh"

#include <gpuprim/gpuprim.cuh>

#include <atomic>
#include <functional>
#include <thread>

using namespace test;

namespace {

// Takes all the memory that the GPU has left.
class full_card {
public:
  full_card() {
    std::size_t available = 0;
    std::size_t total = 0;
    REQUIRE(cudaMemGetInfo(&available, &total) == cudaSuccess);
    for (std::size_t bytes = available; bytes >= 256;) {
      void* block = nullptr;
      if (cudaMalloc(&block, bytes) == cudaSuccess) {
        blocks_.push_back(block);
      } else {
        bytes /= 2;
      }
    }
    cudaGetLastError();
  }
  full_card(const full_card&) = delete;
  full_card& operator=(const full_card&) = delete;
  ~full_card() {
    for (void* const block : blocks_) {
      cudaFree(block);
    }
  }

private:
  std::vector<void*> blocks_;
};

struct scan_case {
  std::vector<int> values;
  std::vector<int> prefixes;
  buffer<int> in;

  explicit scan_case(int64_t size)
      : values(test::random().integers<int>(size, 0, 99)), prefixes(serial_inclusive_scan<int>(values, std::plus<>{})),
        in(place::device, values) {}

  [[nodiscard]] int64_t size() const { return static_cast<int64_t>(values.size()); }
};

template <class T, class Op>
void check_scratch_bound(int64_t size, Op op) {
  const buffer<T> data(place::device, test::random().any_bits<T>(size));
  counting_resource for_reduce;
  counting_resource for_scan;
  gpuprim::reduce(gpuprim::tuned.with(for_reduce), data.begin(), data.end(), T{}, op);
  gpuprim::inclusive_scan(gpuprim::tuned.with(for_scan), data.begin(), data.end(), data.begin(), op);
  const std::size_t bound = size * sizeof(T) / 100 + (1 << 20);
  CHECK(for_reduce.total_bytes < bound);
  CHECK(for_scan.total_bytes < bound);
}

// Calls of mixed kinds and sizes on one stream. Every result is checked, by a sum or a probe that the next call takes.
int wrong_results_of_mixed_calls(const scan_case& data, const stream& queue, int* out, int* counts, int64_t calls,
                                 int thread) {
  test::random generator;
  int wrong = 0;
  for (int64_t call = 0; call < calls; call += 2) {
    const auto policy = (call % 64 < 8 ? gpuprim::gpu_policies()[call / 2 % 4] : gpuprim::any_policy{}).on(queue);
    const int64_t size = std::max<int64_t>(1, generator.size_up_to(data.size()) - thread);
    const int* const first = data.in.begin();
    if (const int64_t kind = generator.between(0, 2); kind == 0) {
      gpuprim::inclusive_scan(policy, first, first + size, out);
      wrong += gpuprim::reduce(policy, out, out + size, 0, gpuprim::maximum{}) == data.prefixes[size - 1] ? 0 : 1;
    } else if (kind == 1) {
      const int bins = 100 + thread * 9000;
      gpuprim::histogram(policy, first, first + size, gpuprim::index_bins(bins), counts);
      wrong += gpuprim::reduce(policy, counts, counts + bins) == size ? 0 : 1;
    } else {
      gpuprim::reduce_into(policy, first, first + size, out);
      wrong += gpuprim::reduce(policy, out, out + 1) == data.prefixes[size - 1] ? 0 : 1;
    }
  }
  return wrong;
}

// Returns the free memory after a warm-up and at the end.
std::pair<int64_t, int64_t> check_threads(int64_t size, int64_t calls) {
  constexpr int thread_count = 8;
  constexpr int64_t most_bins = 65'536;
  const scan_case data(size);
  const buffer<int> outputs(place::device, thread_count * size);
  const buffer<int> counts(place::device, thread_count * most_bins);
  const stream queues[thread_count / 2]; // two threads share each
  std::atomic<int> wrong = 0;

  const auto run = [&](int64_t total_calls) {
    std::vector<std::thread> threads;
    threads.reserve(thread_count);
    for (int i = 0; i < thread_count; ++i) {
      threads.emplace_back([&, i] {
        wrong += wrong_results_of_mixed_calls(data, queues[i / 2], outputs.begin() + i * size,
                                              counts.begin() + i * most_bins, total_calls / thread_count, i);
      });
    }
    for (std::thread& thread : threads) {
      thread.join();
    }
    return free_memory();
  };
  const int64_t after_warm_up = run(calls / 10);
  const int64_t at_end = run(calls);
  CHECK(wrong == 0);
  return {after_warm_up, at_end};
}

} // namespace

GPU_POLICY_TEST("a resource gives all the scratch, and gets it back") {
  const scan_case data(50'000);
  const buffer<int> out(where, data.size());
  counting_resource resource;
  gpuprim::inclusive_scan(policy.with(resource), data.in.begin(), data.in.end(), out.begin());
  CHECK_HOLDS(out, data.prefixes);
  CHECK(gpuprim::reduce(policy.with(resource), data.in.begin(), data.in.end()) == data.prefixes.back());
  CHECK(resource.total_bytes > 0);
  CHECK(resource.live.empty());
}

GPU_POLICY_TEST("a resource that throws leaves the output alone and leaks nothing") {
  const scan_case data(50'000);
  const buffer<int> out(where, data.size());
  for (int allowance = 0;; ++allowance) {
    counting_resource resource;
    resource.allowance = allowance;
    const std::string message = message_of<std::length_error>(
        [&] { gpuprim::inclusive_scan(policy.with(resource), data.in.begin(), data.in.end(), out.begin()); });
    CHECK(resource.live.empty());
    if (message != "the resource is spent") {
      CHECK(allowance > 0);
      break;
    }
    CHECK(out.is_untouched());
  }
  CHECK_HOLDS(out, data.prefixes);
}

GPU_POLICY_TEST("a resource's memory is refused, and given back, if it is not aligned as asked") {
  struct askew_resource : counting_resource {
    // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): a resource is used by its own type
    void* allocate(cudaStream_t stream, std::size_t bytes, std::size_t alignment) {
      return static_cast<char*>(counting_resource::allocate(stream, bytes + 4, alignment)) + 4;
    }
    void deallocate(cudaStream_t stream, void* memory, std::size_t bytes, std::size_t alignment) {
      counting_resource::deallocate(stream, static_cast<char*>(memory) - 4, bytes + 4, alignment);
    }
    // NOLINTEND(bugprone-derived-method-shadowing-base-method)
  } resource;
  const scan_case data(50'000);
  const buffer<int> out(where, data.size());
  CHECK_REFUSED("is not aligned to the 256 bytes",
                gpuprim::inclusive_scan(policy.with(resource), data.in.begin(), data.in.end(), out.begin()));
  CHECK(resource.live.empty());
  CHECK(out.is_untouched());
}

#ifdef GPUPRIM_ON_EXECUTOR
GPU_TEST("pinned memory that the GPU knows by another address is refused") {
  int* pinned = nullptr;
  REQUIRE(cudaHostAlloc(&pinned, sizeof(int), cudaHostAllocMapped) == cudaSuccess);
  *pinned = 3;
  CHECK(gpuprim::reduce(pinned, pinned + 1) == 3);
  executor::map_host_memory_at_offset(4096);
  CHECK_REFUSED("cudaHostGetDevicePointer", gpuprim::reduce(pinned, pinned + 1));
  executor::map_host_memory_at_offset(0);
  cudaFreeHost(pinned);
}

#define WHOLE_CARD_TEST GPU_POLICY_TEST
#else
#define WHOLE_CARD_TEST LARGE_TEST // nothing else may use the GPU meanwhile
#endif

WHOLE_CARD_TEST("a full card gives a clear error, and the next call works") {
  const scan_case data(50'000);
  const buffer<int> out(where, data.size());
  const buffer<int> warm_up(where, data.size());
  gpuprim::inclusive_scan(policy, data.in.begin(), data.in.end(), warm_up.begin()); // loads the kernels
  gpuprim::release_scratch();
  try {
    const full_card hog;
    gpuprim::inclusive_scan(policy, data.in.begin(), data.in.end(), out.begin());
    FAIL("the scan found scratch on a full card");
  } catch (const gpuprim::error& error) {
    CHECK(error.code() == cudaErrorMemoryAllocation);
    CHECK(contains(error.what(), "out of memory"));
  }
  CHECK(out.is_untouched());
  gpuprim::inclusive_scan(policy, data.in.begin(), data.in.end(), out.begin());
  CHECK_HOLDS(out, data.prefixes);
}

WHOLE_CARD_TEST("kept scratch does not grow with streams, and release_scratch returns it") {
  const scan_case data(sized(12'000, 100'000));
  const buffer<int> out(where, data.size());
  const auto use_new_streams = [&](int64_t count) {
    for (int64_t i = 0; i < count; ++i) {
      const stream queue;
      gpuprim::inclusive_scan(policy.on(queue), data.in.begin(), data.in.end(), out.begin());
      queue.wait();
    }
    return free_memory();
  };
  const int64_t with_scratch = use_new_streams(sized(17, 100));
  CHECK(use_new_streams(sized(4, 1000)) == with_scratch);
  CHECK_HOLDS(out, data.prefixes);
  gpuprim::release_scratch();
  CHECK(free_memory() > with_scratch);
}

WHOLE_CARD_TEST("between calls, no more is kept than the limit") {
  constexpr int64_t workspaces = 32 << 20; // the least that a pool takes from the card
  const int64_t size = sized(20'000, 100'000'000);
  const buffer<int> data(where, std::vector<int>(size));
  gpuprim::inclusive_scan(policy, data.begin(), data.end(), data.begin()); // loads the kernels
  gpuprim::release_scratch();
  const int64_t with_none = free_memory();
  for (const int64_t limit : {size, int64_t{0}}) {
    gpuprim::set_scratch_limit(limit);
    gpuprim::inclusive_scan(policy, data.begin(), data.end(), data.begin());
    CHECK(with_none - free_memory() <= limit + sized(256 << 10, 2 * workspaces));
  }
  gpuprim::set_scratch_limit(with_none / 20);
}

GPU_TEST("tuned scratch stays below 1% of the input plus 1 MiB") {
  check_scratch_bound<int>(sized(50'000, 50'000'000), std::plus<>{});
  check_scratch_bound<record<std::uint64_t, 16>>(sized(500, 200'000), add_parts{});

  const buffer<int> samples(place::device, std::vector<int>{5, 28'854'311, 5});
  const int64_t bins = sized(1'000'000, 28'854'312);
  const buffer<int> counts(place::device, bins);
  counting_resource resource;
  gpuprim::histogram(gpuprim::tuned.with(resource), samples.begin(), samples.end(),
                     gpuprim::even_bins(bins, 0, 28'854'312), counts.begin());
  std::vector<int> expected(bins);
  expected[5 * bins / 28'854'312] = 2;
  expected.back() = 1;
  CHECK_HOLDS(counts, expected);
  CHECK(resource.total_bytes == 0);
}

GPU_TEST("tile statuses stay right when their epoch wraps round") {
  const scan_case first(60'000);
  const buffer<int> out(place::device, first.size());
  gpuprim::release_scratch();
  gpuprim::inclusive_scan(first.in.begin(), first.in.end(), out.begin()); // leaves statuses from epoch 1

  gpuprim::detail::workspace_list& workspaces = gpuprim::detail::stores().current(0).workspaces;
  gpuprim::detail::workspace* const kept = &workspaces.lease(gpuprim::detail::stream_id(cudaStreamLegacy));
  REQUIRE(kept->epoch == 1);
  kept->epoch = gpuprim::detail::status_memory::last_epoch - 1;
  workspaces.give_back(*kept, false);

  CHECK(gpuprim::reduce(first.in.begin(), first.in.begin() + 9000) == first.prefixes[8999]);
  gpuprim::exclusive_scan(first.in.begin(), first.in.end(), out.begin(), 1000); // in epoch 1 again
  CHECK(kept->epoch == 1);
  std::vector<int> expected = serial_prefixes(first.values, 1000, std::plus<>{});
  expected.pop_back();
  CHECK_HOLDS(out, expected);
}

GPU_TEST("eight host threads may call at once") { check_threads(sized(25'000, 1'000'000), sized(80, 4000)); }

#ifndef GPUPRIM_ON_EXECUTOR
TEST_CASE("a million mixed calls stay right, with flat memory" * doctest::test_suite("large")) {
  const auto [after_warm_up, at_end] = check_threads(100'000, 1'000'000);
  CHECK(at_end == after_warm_up);
}
#endif
