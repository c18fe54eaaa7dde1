// A call's use of the caller's NCCL communicator: its errors, and waiting without hanging.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/distributed/named_stream.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/runtime/call.cuh>

#include <nccl.h>

#include <chrono>
#include <thread>

#if NCCL_VERSION_CODE < 21400
#error "gpuprim/distributed.cuh needs NCCL 2.14 or later"
#endif

namespace gpuprim {
namespace detail {
class nccl_link;
} // namespace detail

namespace distributed {

/// A failure of NCCL, or a time limit that ran out. The communicator is then good only for ncclCommAbort.
class error : public gpuprim::error {
public:
  error(const std::string& reason, ncclResult_t nccl_code)
      : gpuprim::error(reason, nccl_code == ncclInProgress ? cudaErrorTimeout : cudaErrorUnknown),
        nccl_code_(nccl_code) {}

  /// ncclInProgress if the time ran out, and then code() is cudaErrorTimeout.
  [[nodiscard]] ncclResult_t nccl_code() const noexcept { return nccl_code_; }

private:
  ncclResult_t nccl_code_;
};

/// What calls take: an ncclComm_t, which stays yours, and perhaps a time limit for each call.
class communicator {
public:
  communicator(ncclComm_t comm) : comm_(comm) {}

  communicator(ncclComm_t comm, std::chrono::duration<double> time_limit) : comm_(comm), time_limit_(time_limit) {
    if (!(time_limit.count() > 0)) {
      detail::refuse("time_limit is " + std::to_string(time_limit.count()) + " s, but must be positive");
    }
  }

private:
  friend class detail::nccl_link;

  ncclComm_t comm_;
  // NOLINTNEXTLINE(readability-redundant-parentheses): max may be a macro
  std::chrono::duration<double> time_limit_ = (std::chrono::duration<double>::max)();
};

} // namespace distributed

namespace detail {

// One call's use of the communicator. The time limit counts from its construction.
class nccl_link {
public:
  explicit nccl_link(const distributed::communicator& given) : comm_(given.comm_), time_limit_(given.time_limit_) {
    if (comm_ == nullptr) {
      detail::refuse("comm is null");
    }
    poll_until([&] { return !is_busy(); });
    check_nccl(ncclCommCount(comm_, &ranks_));
    check_nccl(ncclCommUserRank(comm_, &rank_));
    int own_device = 0;
    int current_device = 0;
    check_nccl(ncclCommCuDevice(comm_, &own_device));
    detail::throw_if_failed(cudaGetDevice(&current_device), "finding the current GPU");
    if (own_device != current_device) {
      detail::refuse("comm belongs to GPU " + std::to_string(own_device) + ", but the current GPU is " +
                     std::to_string(current_device));
    }
  }

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int ranks() const { return ranks_; }

  // enqueue(comm, stream) calls NCCL, and gives its result. On return, that work is in the stream.
  template <class Enqueue>
  void exchange(gpu_call& call, Enqueue enqueue) const {
    const named_stream stream(call.stream());
    try {
      if (const ncclResult_t status = enqueue(comm_, stream.get());
          status == ncclInProgress) { // a non-blocking communicator
        poll_until([&] { return !is_busy(); });
      } else {
        check_nccl(status);
      }
    } catch (const distributed::error&) {
      call.abandon_scratch();
      throw;
    }
    stream.join();
    // The wait is here, and not at the call's end. Loading the next kernel may wait for NCCL's, with no time limit.
    if (call.will_wait()) {
      wait_for(call.stream());
    }
  }

  // Each rank has filled in its own of ranks() stretches of `count` elements, and gets the others.
  template <class T>
  void all_gather(gpu_call& call, T* all, index_t count) const {
    exchange(call, [&](ncclComm_t comm, cudaStream_t stream) {
      return ncclAllGather(all + rank_ * count, all, count * sizeof(T), ncclChar, comm, stream);
    });
  }

  // After a network error, NCCL's kernels never end, so cudaStreamSynchronize would not either.
  void wait_for(cudaStream_t stream) const {
    poll_until([&] {
      const cudaError_t status = cudaStreamQuery(stream);
      if (status != cudaErrorNotReady) {
        detail::throw_if_failed(status, "waiting for the other ranks");
      }
      return !is_busy() && status == cudaSuccess;
    });
  }

private:
  void check_nccl(ncclResult_t status) const {
    if (status != ncclSuccess) {
      throw distributed::error(std::string("NCCL failed: ") + ncclGetErrorString(status) +
                                   ". Its last message: " + ncclGetLastError(comm_),
                               status);
    }
  }

  // Throws if there has been an asynchronous error.
  [[nodiscard]] bool is_busy() const {
    ncclResult_t state = ncclSuccess;
    check_nccl(ncclCommGetAsyncError(comm_, &state));
    check_nccl(state == ncclInProgress ? ncclSuccess : state);
    return state == ncclInProgress;
  }

  template <class Condition>
  void poll_until(Condition is_done) const {
    while (!is_done()) {
      if (std::chrono::steady_clock::now() - start_ > time_limit_) {
        throw distributed::error("the other ranks did not answer within the time limit of " +
                                     std::to_string(time_limit_.count()) + " s",
                                 ncclInProgress);
      }
      std::this_thread::yield();
    }
  }

  ncclComm_t comm_;
  std::chrono::duration<double> time_limit_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  int rank_ = 0;
  int ranks_ = 0;
};

} // namespace detail
} // namespace gpuprim
