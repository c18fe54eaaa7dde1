// Two PyTorch operators on gpuprim: row sums and a weighted bincount, for float, half and bfloat16.
// They run on PyTorch's current stream and take their scratch from its allocator, so its graphs can capture them.
// check.py builds and tries them.
#include <gpuprim/histogram.cuh>
#include <gpuprim/segmented.cuh>

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

namespace {

// PyTorch aligns its blocks to 512 bytes, and reuses them in stream order.
struct caching_allocator {
  static void* allocate(cudaStream_t stream, std::size_t bytes, std::size_t /*alignment*/) {
    return c10::cuda::CUDACachingAllocator::raw_alloc_with_stream(bytes, stream);
  }
  static void deallocate(cudaStream_t /*stream*/, void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) {
    c10::cuda::CUDACachingAllocator::raw_delete(memory);
  }
};

auto pytorch_policy() {
  static caching_allocator allocator;
  return gpuprim::tuned.on(c10::cuda::getCurrentCUDAStream().stream()).with(allocator);
}

// Calls work(pointer to the tensor's elements, pointer to the result's).
template <class Work>
void with_elements(const at::Tensor& tensor, const at::Tensor& result, Work work) {
  switch (tensor.scalar_type()) {
  case at::kFloat:
    return work(tensor.const_data_ptr<float>(), result.mutable_data_ptr<float>());
  case at::kHalf:
    return work(tensor.const_data_ptr<at::Half>(), result.mutable_data_ptr<at::Half>());
  case at::kBFloat16:
    return work(tensor.const_data_ptr<at::BFloat16>(), result.mutable_data_ptr<at::BFloat16>());
  default:
    TORCH_CHECK(false, "expected float, half or bfloat16, but got ", tensor.scalar_type());
  }
}

at::Tensor row_sums(const at::Tensor& matrix) {
  TORCH_CHECK(matrix.dim() == 2, "row_sums takes a matrix");
  const c10::cuda::CUDAGuard on_its_gpu(matrix.device());
  const at::Tensor dense = matrix.contiguous();
  at::Tensor sums = at::empty({dense.size(0)}, dense.options());
  if (dense.numel() == 0) {
    return sums.zero_();
  }
  with_elements(dense, sums, [&](const auto* first, auto* out) {
    gpuprim::segmented_reduce(pytorch_policy(), first, first + dense.numel(), gpuprim::equal_segments(dense.size(1)),
                              out);
  });
  return sums;
}

// Unlike torch.bincount it is told the number of bins, so it need not wait for the GPU. Other indices are dropped.
at::Tensor bincount(const at::Tensor& indices, const at::Tensor& weights, std::int64_t bins) {
  TORCH_CHECK(indices.sizes() == weights.sizes() && indices.device() == weights.device(),
              "bincount takes a weight for each index, on the same GPU");
  const c10::cuda::CUDAGuard on_their_gpu(weights.device());
  const at::Tensor samples = indices.contiguous();
  const auto* const first = samples.const_data_ptr<std::int64_t>();
  at::Tensor sums = at::empty({bins}, weights.options());
  with_elements(weights.contiguous(), sums, [&](const auto* each_weight, auto* out) {
    gpuprim::weighted_histogram(pytorch_policy(), first, first + samples.numel(), each_weight,
                                gpuprim::index_bins(bins), out);
  });
  return sums;
}

} // namespace

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): PyTorch's way to register operators
TORCH_LIBRARY(gpuprim_example, library) {
  library.def("row_sums(Tensor matrix) -> Tensor", torch::dispatch(c10::DispatchKey::CUDA, &row_sums));
  library.def("bincount(Tensor indices, Tensor weights, int bins) -> Tensor",
              torch::dispatch(c10::DispatchKey::CUDA, &bincount));
}
