// Waiting, streams and graphs: what only a real GPU can show.
#include "../support/gate.cuh"
#include "../support/graph.hpp"
#include "../support/operands.cuh"
#include "../support/test.cuh"

#include <gpuprim/gpuprim.cuh>

#include <cuda/stream_ref>

#include <chrono>
#include <functional>
#include <list>
#include <thread>

using namespace test;

namespace {

struct triple {
  __host__ __device__ int operator()(int x) const { return 3 * x; }
};

constexpr int rows = 300;
constexpr int cols = 400;
constexpr int element_count = rows * cols;

// All five primitives, each feeding the next.
struct pipeline {
  buffer<int> in{place::device, element_count};
  buffer<int> turned{place::device, element_count};
  buffer<int> counts{place::device, 300};
  buffer<int> total{place::device, 1};
  std::vector<int> values;

  void refill(test::random& generator) {
    values = generator.integers<int>(element_count, 0, 99);
    REQUIRE(cudaMemcpy(in.begin(), values.data(), element_count * sizeof(int), cudaMemcpyDefault) == cudaSuccess);
    REQUIRE(cudaStreamSynchronize(nullptr) == cudaSuccess);
  }

  void enqueue(const gpuprim::any_policy& policy) const {
    gpuprim::transpose(policy, in.begin(), turned.begin(), rows, cols);
    gpuprim::transform(policy, turned.begin(), turned.end(), turned.begin(), triple{});
    gpuprim::histogram(policy, turned.begin(), turned.end(), gpuprim::index_bins(300), counts.begin());
    gpuprim::reduce_into(policy, turned.begin(), turned.end(), total.begin());
    gpuprim::inclusive_scan(policy, turned.begin(), turned.end(), turned.begin());
  }

  void check() const {
    std::vector<int> tripled = serial_transpose(values, rows, cols);
    std::vector<int> expected_counts(300);
    for (int& value : tripled) {
      ++expected_counts[value *= 3];
    }
    CHECK_HOLDS(counts, expected_counts);
    CHECK_HOLDS(total, {serial_fold(tripled, 0, std::plus<>{})});
    CHECK_HOLDS(turned, serial_inclusive_scan<int>(tripled, std::plus<>{}));
  }
};

} // namespace

// First in this file, which runs as a process of its own: no call precedes the capture.
GPU_TEST("a process's first calls can be captured, and the graph outlives release_scratch") {
  test::random generator;
  for (const char* const name : {"tuned", "naive", "shared_memory", "warp_shuffle"}) {
    const gpuprim::any_policy policy{name};
    INFO("policy ", std::string(name));
    const stream queue;
    const stream other;
    pipeline captured;
    pipeline direct;
    const graph replay(queue, [&] { captured.enqueue(policy.on(queue)); });
    for (int round = 0; round < 6; ++round) {
      captured.refill(generator);
      direct.refill(generator);
      replay.launch(queue);
      if (round >= 3) {
        direct.enqueue(policy.on(round == 3 ? queue : other));
        other.wait();
      }
      queue.wait();
      captured.check();
      if (round >= 3) {
        direct.check();
        gpuprim::release_scratch();
      }
    }
  }
}

GPU_POLICY_TEST("a graph may allocate the memory that a call works on") {
  const stream queue;
  const buffer<int> in(where, std::vector<int>(20'000, 2));
  const buffer<int> total(where, 1);
  int* tripled = nullptr;
  const graph replay(queue, [&] {
    REQUIRE(cudaMallocAsync(&tripled, 20'000 * sizeof(int), queue.get()) == cudaSuccess);
    gpuprim::transform(policy.on(queue), in.begin(), in.end(), tripled, triple{});
    gpuprim::reduce_into(policy.on(queue), tripled, tripled + 20'000, total.begin());
  });
  replay.launch(queue);
  CHECK(gpuprim::reduce(policy.on(queue), tripled, tripled + 20'000) == 120'000);
  REQUIRE(cudaFreeAsync(tripled, queue.get()) == cudaSuccess);
  queue.wait();
  CHECK_HOLDS(total, {120'000});
}

GPU_POLICY_TEST("a call that waits throws during capture, and leaves the capture whole") {
  const stream queue;
  const buffer<int> in(where, std::vector<int>{1, 2, 3});
  const buffer<int> total(where, 1);
  const graph replay(queue, [&] {
    CHECK(contains(message_of<gpuprim::error>([&] { gpuprim::reduce(policy.on(queue), in.begin(), in.end()); }),
                   "cannot be captured"));
    gpuprim::reduce_into(policy.on(queue), in.begin(), in.end(), total.begin());
  });
  replay.launch(queue);
  queue.wait();
  CHECK_HOLDS(total, {6});
}

GPU_POLICY_TEST("a call on a stream returns at once, and never waits for another stream") {
  test::random generator;
  const stream blocked;
  const stream free;
  pipeline behind_the_gate;
  pipeline beside_it;
  behind_the_gate.refill(generator);
  beside_it.refill(generator);
  beside_it.enqueue(policy); // loads the kernels
  gpuprim::reduce(policy, beside_it.in.begin(), beside_it.in.end());
  beside_it.refill(generator);
  {
    const gate barrier(blocked);
    behind_the_gate.enqueue(policy.on(cuda::stream_ref(blocked.get())));
    beside_it.enqueue(policy.on(free));
    CHECK(gpuprim::reduce(policy.on(free), beside_it.counts.begin(), beside_it.counts.end()) == element_count);
    CHECK(barrier.is_shut());
  }
  behind_the_gate.check();
  beside_it.check();
}

GPU_POLICY_TEST("a call without a stream is done when it returns, on managed memory too") {
  int* data = nullptr;
  REQUIRE(cudaMallocManaged(&data, element_count * sizeof(int)) == cudaSuccess);
  std::fill_n(data, element_count, 2);
  gpuprim::inclusive_scan(policy, data, data + element_count, data);
  CHECK(data[element_count - 1] == 2 * element_count);
  CHECK(gpuprim::reduce(gpuprim::host, data, data + 3) == 12);
  CHECK(cudaFree(data) == cudaSuccess);
}

GPU_TEST("copy walks a container of the host only after the stream's earlier work") {
  const stream queue;
  std::list<int> linked{0};
  const buffer<int> out(place::device, 2);
  const auto count_up_late = [](void* number) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    ++*static_cast<int*>(number);
  };
  REQUIRE(cudaLaunchHostFunc(queue.get(), count_up_late, &linked.front()) == cudaSuccess);
  gpuprim::copy(gpuprim::tuned.on(queue), linked.begin(), linked.end(), out.begin());
  REQUIRE(cudaLaunchHostFunc(queue.get(), count_up_late, &linked.front()) == cudaSuccess);
  gpuprim::copy_n(gpuprim::tuned.on(queue), linked.begin(), 1, out.begin() + 1);
  CHECK_HOLDS(out, {1, 2});
}

GPU_TEST("host refuses device memory") {
  const buffer<int> in(place::device, std::vector<int>{1, 2, 3});
  CHECK_REFUSED("is device memory", gpuprim::reduce(gpuprim::host, in.begin(), in.end()));
}

LARGE_TEST("scans on several streams finish beside a kernel that fills the card") {
  constexpr int ones = 1 << 28;
  const int multiprocessors = multiprocessor_count();
  int all_shared_bytes = 0;
  REQUIRE(cudaDeviceGetAttribute(&all_shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0) == cudaSuccess);
  const buffer<int> in(where, std::vector<int>(ones, 1));
  int* out = nullptr;
  REQUIRE(cudaMalloc(&out, 3 * sizeof(int) * ones) == cudaSuccess);
  const auto sum_of = [&](const stream& queue, const int* first) {
    return gpuprim::reduce(gpuprim::tuned.on(queue), first, first + ones, int64_t{0});
  };

  const stream crowded;
  const stream queues[3];
  gpuprim::inclusive_scan(policy, in.begin(), in.end(), out);
  sum_of(crowded, out);
  {
    const gate hog(crowded, multiprocessors - 8, all_shared_bytes); // each block takes a whole multiprocessor
    for (std::ptrdiff_t i = 0; i < 3; ++i) {
      gpuprim::inclusive_scan(policy.on(queues[i]), in.begin(), in.end(), out + i * ones);
    }
    for (std::ptrdiff_t i = 0; i < 3; ++i) {
      CHECK(sum_of(queues[i], out + i * ones) == int64_t{ones} * (ones + 1) / 2);
    }
    CHECK(hog.is_shut());
  }
  CHECK(cudaFree(out) == cudaSuccess);
}

GPU_TEST("the library works again after release_scratch and a device reset") {
  for (int round = 0; round < 2; ++round) {
    gpuprim::release_scratch();
    REQUIRE(cudaDeviceReset() == cudaSuccess);
    const buffer<int> in(place::device, std::vector<int>(element_count, 2));
    CHECK(gpuprim::reduce(in.begin(), in.end()) == 2 * element_count);
  }
}
