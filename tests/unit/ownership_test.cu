// Kept scratch beside other threads, streams and contexts.
#include "../support/gate.cuh"
#include "../support/graph.hpp"
#include "../support/test.cuh"

#include <gpuprim/gpuprim.cuh>

#include <cuda.h>

#include <atomic>
#include <thread>

using namespace test;

namespace {

struct many_ones {
  static constexpr int size = 200'000;

  buffer<int> in{place::device, std::vector<int>(size, 1)};
  buffer<int> out{place::device, size};

  void scan(const gpuprim::any_policy& policy) const {
    gpuprim::inclusive_scan(policy, in.begin(), in.end(), out.begin());
  }

  [[nodiscard]] bool is_right_under(const gpuprim::any_policy& policy) const {
    scan(policy);
    return gpuprim::reduce(policy, out.end() - 50'000, out.end(), 0, gpuprim::maximum{}) == size;
  }
};

template <class Function>
Function* driver_function(const char* name) {
  return gpuprim::detail::driver_functions::find<Function>(name);
}

void* current_context() { return gpuprim::detail::context::current().handle; }

// Current in its thread while it lives.
class own_context {
public:
  own_context() {
    // The driver gives the function as it was in CUDA 11.4, with two more parameters.
    const auto create = driver_function<CUresult(CUcontext*, void*, int, unsigned, CUdevice)>("cuCtxCreate");
    REQUIRE(create(&handle_, nullptr, 0, 0, 0) == CUDA_SUCCESS);
  }
  own_context(const own_context&) = delete;
  own_context& operator=(const own_context&) = delete;
  ~own_context() { destroy_(handle_); }

  [[nodiscard]] CUcontext get() const { return handle_; }

private:
  CUcontext handle_ = nullptr;
  CUresult (*destroy_)(CUcontext) = driver_function<CUresult(CUcontext)>("cuCtxDestroy");
};

} // namespace

// First in this file, which runs as a process of its own.
GPU_TEST("the context of the first caller may be destroyed") {
  for (int round = 0; round < 2; ++round) {
    const own_context mine;
    CHECK(many_ones().is_right_under(gpuprim::tuned));
  }
  CHECK(many_ones().is_right_under(gpuprim::tuned));
}

GPU_TEST("release_scratch and set_scratch_limit leave the caller's context current") {
  CHECK(many_ones().is_right_under(gpuprim::tuned));
  const own_context mine;
  const many_ones data;
  CHECK(data.is_right_under(gpuprim::tuned));
  gpuprim::release_scratch();
  gpuprim::set_scratch_limit(1 << 30);
  CHECK(current_context() == mine.get());
  CHECK(data.is_right_under(gpuprim::tuned));
}

GPU_TEST("the device may be reset, with or without release_scratch") {
  for (const bool releases : {false, true, false}) {
    CHECK(many_ones().is_right_under(gpuprim::tuned));
    CHECK(many_ones().is_right_under(gpuprim::naive));
    if (releases) {
      gpuprim::release_scratch();
    }
    REQUIRE(cudaDeviceReset() == cudaSuccess);
  }
  gpuprim::release_scratch();
  CHECK(many_ones().is_right_under(gpuprim::tuned));
}

GPU_TEST("48 threads make calls while another keeps releasing the scratch") {
  constexpr int thread_count = 48;
  const std::vector<many_ones> data(thread_count);
  const std::vector<stream> queues(thread_count);
  std::atomic<int> running = thread_count;
  std::atomic<int> wrong = 0;
  std::vector<std::thread> threads;
  threads.reserve(thread_count);
  for (int i = 0; i < thread_count; ++i) {
    threads.emplace_back([&, i] {
      for (int call = 0; call < sized(4, 200); ++call) {
        wrong += data[i].is_right_under(gpuprim::gpu_policies()[(i + call) % 4].on(queues[i])) ? 0 : 1;
      }
      --running;
    });
  }
  while (running > 0) {
    gpuprim::release_scratch();
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  for (std::thread& thread : threads) {
    thread.join();
  }
  CHECK(wrong == 0);
}

GPU_POLICY_TEST("release_scratch waits for no unrelated stream, and holds up no call") {
  const many_ones data;
  const stream blocked;
  const stream free;
  CHECK(data.is_right_under(policy.on(free)));
  const gate barrier(blocked);
  data.scan(policy.on(free));
  gpuprim::release_scratch();
  CHECK(data.is_right_under(policy.on(free)));
  CHECK(barrier.is_shut());
}

GPU_POLICY_TEST("release_scratch leaves another thread's capture whole") {
  const many_ones data;
  const stream queue;
  CHECK(data.is_right_under(policy));
  const graph replay(queue, [&] {
    data.scan(policy.on(queue));
    std::thread(gpuprim::release_scratch).join();
    gpuprim::reduce_into(policy.on(queue), data.in.begin(), data.in.end(), data.out.begin());
  });
  replay.launch(queue);
  queue.wait();
  CHECK(data.out.read().front() == many_ones::size);
}

GPU_TEST("workspaces come back from streams that have been destroyed") {
  const many_ones data;
  for (int i = 0; i < 40; ++i) {
    const stream queue;
    data.scan(gpuprim::tuned.on(queue));
  }
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  const stream queue;
  CHECK(gpuprim::detail::gpu_call(queue.get(), {}, true).kept_workspace() != nullptr);
}
