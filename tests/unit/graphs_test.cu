// A captured call is an ordinary piece of graph, whose scratch lives as long as any copy of it.
#include "../support/graph.hpp"
#include "../support/sorting.cuh"
#include "../support/test.cuh"

#include <gpuprim/gpuprim.cuh>

#include <chrono>
#include <thread>

using namespace test;

namespace {

cudaGraphExec_t instantiated(cudaGraph_t source) {
  cudaGraphExec_t runnable = nullptr;
  REQUIRE(cudaGraphInstantiate(&runnable, source) == cudaSuccess);
  return runnable;
}

// CUDA destroys user objects on a thread of its own.
void let_graphs_die() { std::this_thread::sleep_for(std::chrono::milliseconds(100)); }

// Returns all that gpuprim believes to be unused, and lets a graph write over any of it that was not.
void churn_scratch(const gpuprim::any_policy& policy, const stream& queue) {
  let_graphs_die();
  gpuprim::release_scratch();
  const buffer<float> data(place::device, std::vector<float>(100'000, 7));
  const graph other(queue, [&] { gpuprim::inclusive_scan(policy.on(queue), data.begin(), data.end(), data.begin()); });
  other.launch(queue);
  queue.wait();
}

} // namespace

GPU_POLICY_TEST("a replayed sort takes the passes that each replay's keys need") {
  test::random generator;
  const stream queue;
  const int64_t size = enough_for_digits();
  const buffer<int> sorted(where, size);
  const buffer<int> values(where, size);
  const graph sort(queue,
                   [&] { gpuprim::sort_by_key(policy.on(queue), sorted.begin(), sorted.end(), values.begin()); });
  for_many_integers<int>(generator, size, [&](const std::vector<int>& keys) {
    REQUIRE(cudaMemcpy(sorted.begin(), keys.data(), size * sizeof(int), cudaMemcpyDefault) == cudaSuccess);
    REQUIRE(cudaMemcpy(values.begin(), ascending(size).data(), size * sizeof(int), cudaMemcpyDefault) == cudaSuccess);
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    sort.launch(queue);
    queue.wait();
    CHECK_HOLDS(values, serial_order(keys, nan_last{}));
  });
}

GPU_POLICY_TEST("a graph can be cloned, nested, instantiated twice and used for an update, and its copies outlive it") {
  const stream queue;
  const buffer<float> in(where, std::vector<float>(8193, 1));
  const buffer<float> total(where, 1);
  const auto sum = [&] { gpuprim::reduce_into(policy.on(queue), in.begin(), in.end(), total.begin()); };
  std::vector<cudaGraphExec_t> copies;
  cudaGraph_t clone = nullptr;
  cudaGraph_t parent = nullptr;
  {
    const graph original(queue, sum);
    const graph older(queue, sum);
    cudaGraphNode_t child = nullptr;
    cudaGraphExecUpdateResultInfo update{};
    REQUIRE(cudaGraphClone(&clone, original.get()) == cudaSuccess);
    REQUIRE(cudaGraphCreate(&parent, 0) == cudaSuccess);
    REQUIRE(cudaGraphAddChildGraphNode(&child, parent, nullptr, 0, original.get()) == cudaSuccess);
    copies = {instantiated(original.get()), instantiated(original.get()), instantiated(older.get())};
    const graph newer(queue, sum);
    REQUIRE(cudaGraphExecUpdate(copies.back(), newer.get(), &update) == cudaSuccess);
  }
  for (cudaGraph_t copy : {clone, parent}) {
    churn_scratch(policy, queue);
    copies.push_back(instantiated(copy));
    REQUIRE(cudaGraphDestroy(copy) == cudaSuccess);
  }
  for (cudaGraphExec_t copy : copies) {
    let_graphs_die();
    gpuprim::release_scratch();
    REQUIRE(cudaMemsetAsync(total.begin(), 0, sizeof(float), queue.get()) == cudaSuccess);
    REQUIRE(cudaGraphLaunch(copy, queue.get()) == cudaSuccess);
    REQUIRE(cudaGraphExecDestroy(copy) == cudaSuccess);
    queue.wait();
    CHECK_HOLDS(total, {8193});
  }
}

GPU_POLICY_TEST("a replayed graph follows the count of each replay, zero included") {
  constexpr int64_t most = 3'000'000;
  const stream queue;
  const buffer<float> ones(where, std::vector<float>(most, 1));
  const buffer<float> prefixes(where, most);
  const buffer<float> results(where, 2);
  const buffer<int> counted(where, 2);
  const buffer<int> count(where, 1);
  const graph work(queue, [&] {
    const auto last = gpuprim::up_to(ones.end(), count.begin());
    gpuprim::inclusive_scan(policy.on(queue), ones.begin(), last, prefixes.begin());
    gpuprim::reduce_into(policy.on(queue), prefixes.begin(), gpuprim::up_to(prefixes.end(), count.begin()),
                         results.begin(), -1.F, gpuprim::maximum{});
    gpuprim::reduce_into(policy.on(queue), ones.begin(), last, results.begin() + 1, 0.F, gpuprim::exact_plus{});
    gpuprim::histogram(policy.on(queue), ones.begin(), last, gpuprim::index_bins(2), counted.begin());
  });
  for (const int size : {3'000'000, 0, 77, 1'000'001, 0}) {
    REQUIRE(cudaMemcpyAsync(count.begin(), &size, sizeof size, cudaMemcpyHostToDevice, queue.get()) == cudaSuccess);
    work.launch(queue);
    queue.wait();
    CHECK_HOLDS(results, {size > 0 ? static_cast<float>(size) : -1, static_cast<float>(size)});
    CHECK_HOLDS(counted, {0, size});
  }
}

GPU_POLICY_TEST("a call may be the body of a conditional node") {
  const stream queue;
  const buffer<int> in(where, std::vector<int>(100'000, 1));
  const buffer<int> out(where, 100'000);
  cudaGraph_t outer = nullptr;
  cudaGraphNode_t node = nullptr;
  cudaGraphNodeParams parameters{};
  parameters.type = cudaGraphNodeTypeConditional;
  parameters.conditional.type = cudaGraphCondTypeIf;
  parameters.conditional.size = 1;
  REQUIRE(cudaGraphCreate(&outer, 0) == cudaSuccess);
  REQUIRE(cudaGraphConditionalHandleCreate(&parameters.conditional.handle, outer, 1, cudaGraphCondAssignDefault) ==
          cudaSuccess);
#if CUDART_VERSION >= 13000
  REQUIRE(cudaGraphAddNode(&node, outer, nullptr, nullptr, 0, &parameters) == cudaSuccess);
#else
  REQUIRE(cudaGraphAddNode(&node, outer, nullptr, 0, &parameters) == cudaSuccess);
#endif
  cudaGraph_t body = parameters.conditional.phGraph_out[0];
  REQUIRE(cudaStreamBeginCaptureToGraph(queue.get(), body, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal) ==
          cudaSuccess);
  gpuprim::inclusive_scan(policy.on(queue), in.begin(), in.end(), out.begin());
  REQUIRE(cudaStreamEndCapture(queue.get(), &body) == cudaSuccess);
  cudaGraphExec_t runnable = instantiated(outer);
  REQUIRE(cudaGraphDestroy(outer) == cudaSuccess);

  let_graphs_die();
  gpuprim::release_scratch();
  REQUIRE(cudaGraphLaunch(runnable, queue.get()) == cudaSuccess);
  queue.wait();
  CHECK(out.read().back() == 100'000);
  CHECK(cudaGraphExecDestroy(runnable) == cudaSuccess);
}

TEST_CASE("calls that follow each other in a graph share their scratch, and it goes with the graph" *
          doctest::test_suite("large")) {
  constexpr int size = 50'000'000;
  constexpr int64_t one_call = 2 * sizeof(int) * size;
  const stream queue;
  const buffer<int> in(place::device, std::vector<int>(size, 1));
  const buffer<int> out(place::device, size);
  const auto scan = [&] { gpuprim::inclusive_scan(gpuprim::naive.on(queue), in.begin(), in.end(), out.begin()); };
  scan();
  gpuprim::release_scratch();
  const int64_t with_none = free_memory();
  {
    const graph scans(queue, [&] {
      for (int i = 0; i < 5; ++i) {
        scan();
      }
    });
    scans.launch(queue);
    CHECK(with_none - free_memory() >= one_call);
    CHECK(with_none - free_memory() < 2 * one_call);
    CHECK(out.read().back() == size);
  }
  let_graphs_die();
  CHECK(gpuprim::reduce(in.begin(), in.begin() + 5) == 5); // any later call frees it
  CHECK(with_none - free_memory() < one_call / 4);
}
