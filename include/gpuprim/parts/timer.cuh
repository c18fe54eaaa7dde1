// Times a stretch of a kernel by each thread's own clock.
//
//   gpuprim::kernel_timer timer(blocks * threads);
//   kernel<<<blocks, threads>>>(timer.stopwatch());   // which calls start() and stop() on its copy
//   double cycles = timer.summary().mean;
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/runtime/checks.cuh>

#include <memory>
#include <vector>

namespace gpuprim {
namespace detail {

// This cannot be a private member. In its generated code, nvcc may spell a kernel's int64_t* as the pointer type of the
// unique_ptr that has this deleter.
struct free_on_device {
  void operator()(void* memory) const { detail::succeeded(cudaFree(memory)); }
};

} // namespace detail

/// In cycles of the multiprocessors' clocks, over the threads that called stop(). All zero if none did.
struct cycle_summary {
  std::int64_t threads = 0;
  double minimum = 0;
  double mean = 0;
  double maximum = 0;
  double variance = 0; // of these threads, as a whole population
};

/// A kernel takes it by value. Only accesses to memory are sure to stay between start() and stop(), so store what the
/// stretch computes.
class stopwatch {
public:
  /// Notes this thread's clock.
  __device__ void start() { started_ = detail::read_clock(); }

  /// Adds the cycles since start() to this thread's total.
  __device__ void stop() const {
    const auto elapsed = detail::max_of<std::int64_t>(detail::read_clock() - started_, 1);
    const std::int64_t block = blockIdx.x + gridDim.x * (blockIdx.y + std::int64_t{gridDim.y} * blockIdx.z);
    if (const std::int64_t rank = block * detail::any_block::size() + detail::any_block::thread(); rank < threads_) {
      cycles_[rank] += elapsed;
    } else {
      cycles_[threads_] = 1;
    }
  }

private:
  friend class kernel_timer;
  stopwatch(std::int64_t* cycles, std::int64_t threads) : cycles_(cycles), threads_(threads) {}

  std::int64_t* cycles_; // a total for each thread, and then whether the grid had more threads
  std::int64_t threads_;
  std::int64_t started_ = 0;
};

/// Owns the totals of a grid of up to `threads` threads, on the current GPU. Launches add up until reset().
class kernel_timer {
public:
  explicit kernel_timer(std::int64_t threads) : threads_(detail::checked_count("threads", threads, 1, INT64_MAX / 16)) {
    void* memory = nullptr;
    detail::throw_if_failed(cudaMalloc(&memory, bytes()), "allocating a timer");
    cycles_.reset(static_cast<std::int64_t*>(memory));
    reset();
  }

  /// Pass this to the kernel.
  [[nodiscard]] gpuprim::stopwatch stopwatch() const { return {cycles_.get(), threads_}; }

  /// Waits for the device, and sets all totals to zero.
  void reset() {
    wait();
    detail::throw_if_failed(cudaMemsetAsync(cycles_.get(), 0, bytes(), nullptr), "clearing a timer");
    wait();
  }

  /// Waits for the device. Throws std::invalid_argument if a thread beyond `threads` called stop().
  [[nodiscard]] cycle_summary summary() const {
    std::vector<std::int64_t> cycles(threads_ + 1);
    wait();
    detail::throw_if_failed(cudaMemcpy(cycles.data(), cycles_.get(), bytes(), cudaMemcpyDeviceToHost),
                            "reading a timer");
    if (cycles.back() != 0) {
      detail::refuse("the timer has room for " + std::to_string(threads_) + " threads, but the grid had more");
    }

    cycle_summary all;
    for (const std::int64_t total : cycles) {
      if (const auto time = static_cast<double>(total); total > 0) { // Welford's update
        const auto count = static_cast<double>(++all.threads);
        const double from_old_mean = time - all.mean;
        all.mean += from_old_mean / count;
        all.variance += (from_old_mean * (time - all.mean) - all.variance) / count;
        all.minimum = all.threads == 1 ? time : detail::min_of(all.minimum, time);
        all.maximum = detail::max_of(all.maximum, time);
      }
    }
    return all;
  }

private:
  static void wait() { detail::throw_if_failed(cudaDeviceSynchronize(), "waiting for the timed kernel"); }
  [[nodiscard]] std::size_t bytes() const { return (threads_ + 1) * sizeof(std::int64_t); }

  std::int64_t threads_;
  std::unique_ptr<std::int64_t, detail::free_on_device> cycles_;
};

} // namespace gpuprim
