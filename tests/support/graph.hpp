// Work captured from a stream, ready to be replayed.
#pragma once

#include "test.cuh"

namespace test {

class graph {
public:
  template <class Work>
  graph(const stream& queue, Work work) {
    REQUIRE(cudaStreamBeginCapture(queue.get(), cudaStreamCaptureModeGlobal) == cudaSuccess);
    work();
    REQUIRE(cudaStreamEndCapture(queue.get(), &graph_) == cudaSuccess);
    REQUIRE(cudaGraphInstantiate(&runnable_, graph_) == cudaSuccess);
  }
  graph(const graph&) = delete;
  graph& operator=(const graph&) = delete;
  ~graph() {
    cudaGraphExecDestroy(runnable_);
    cudaGraphDestroy(graph_);
  }

  [[nodiscard]] cudaGraph_t get() const { return graph_; }

  void launch(const stream& queue) const { REQUIRE(cudaGraphLaunch(runnable_, queue.get()) == cudaSuccess); }

private:
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t runnable_ = nullptr;
};

} // namespace test
