// A handle that means the call's stream in every thread.
//
// On a non-blocking communicator NCCL launches from a thread of its own, where cudaStreamPerThread is another stream.
// In place of that one it gets a side stream, which events put in the same order.
#pragma once

#include <gpuprim/error.cuh>
#include <gpuprim/runtime/context.cuh>

namespace gpuprim::detail {

class named_stream {
public:
  explicit named_stream(cudaStream_t stream) : original_(stream), named_(stream) {
    if (stream == cudaStreamPerThread) {
      detail::throw_if_failed(cudaStreamCreateWithFlags(&named_, cudaStreamNonBlocking), "creating a stream for NCCL");
      order(original_, named_);
    }
  }

  [[nodiscard]] cudaStream_t get() const { return named_; }

  // No destructor does this: after a failure, NCCL's thread may still come to use the side stream.
  void join() const {
    if (named_ != original_) {
      order(named_, original_);
      detail::throw_if_failed(cudaStreamDestroy(named_), "destroying the stream for NCCL");
    }
  }

private:
  static void order(cudaStream_t earlier, cudaStream_t later) {
    cudaEvent_t event = detail::new_event();
    const cudaError_t recorded = cudaEventRecord(event, earlier);
    const cudaError_t status = recorded == cudaSuccess ? cudaStreamWaitEvent(later, event) : recorded;
    cudaEventDestroy(event);
    detail::throw_if_failed(status, "ordering NCCL's work");
  }

  cudaStream_t original_;
  cudaStream_t named_;
};

} // namespace gpuprim::detail
