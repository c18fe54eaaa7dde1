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
  auto* const function = gpuprim::detail::driver_functions::find_since<Function>(12040, name);
  REQUIRE(static_cast<bool>(function));
  return function;
}

#define CALL_DRIVER(name, ...) REQUIRE(driver_function<decltype(name)>(#name)(__VA_ARGS__) == CUDA_SUCCESS)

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

// Some of the multiprocessors, and a stream on them.
class green_context {
public:
  green_context() {
    CUdevResource all{};
    CUdevResource some{};
    CUdevResourceDesc description = nullptr;
    unsigned groups = 1;
    CALL_DRIVER(cuDeviceGetDevResource, 0, &all, CU_DEV_RESOURCE_TYPE_SM);
    CALL_DRIVER(cuDevSmResourceSplitByCount, &some, &groups, &all, nullptr, 0, 8);
    CALL_DRIVER(cuDevResourceGenerateDesc, &description, &some, 1);
    CALL_DRIVER(cuGreenCtxCreate, &handle_, description, 0, CU_GREEN_CTX_DEFAULT_STREAM);
    enter();
    REQUIRE(cudaStreamCreate(&stream_) == cudaSuccess);
    leave();
  }
  green_context(const green_context&) = delete;
  green_context& operator=(const green_context&) = delete;
  ~green_context() {
    cudaStreamSynchronize(stream_);
    cudaStreamDestroy(stream_);
    destroy_(handle_);
  }

  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  void enter() const {
    CUcontext context = nullptr;
    CALL_DRIVER(cuCtxFromGreenCtx, &context, handle_);
    REQUIRE(gpuprim::detail::driver().push_context(context) == 0);
  }

  static void leave() {
    void* left = nullptr;
    REQUIRE(gpuprim::detail::driver().pop_context(&left) == 0);
  }

private:
  CUgreenCtx handle_ = nullptr;
  cudaStream_t stream_ = nullptr;
  CUresult (*destroy_)(CUgreenCtx) = driver_function<CUresult(CUgreenCtx)>("cuGreenCtxDestroy");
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

GPU_TEST("so may a green context, which was current or only lent its stream") {
  const many_ones data;
  for (const bool is_current : {true, false}) {
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    {
      const green_context green;
      if (is_current) {
        green.enter();
      }
      CHECK(data.is_right_under(gpuprim::tuned.on(green.stream())));
      data.scan(gpuprim::tuned.on(green.stream()));
      if (is_current) {
        green_context::leave();
      }
    }
    CHECK(data.is_right_under(gpuprim::tuned));
    gpuprim::release_scratch();
    CHECK(data.is_right_under(gpuprim::tuned));
  }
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
