// A transpose only moves bits, so all types of one size share their code.
#include "contenders.cuh"
#include "samples.cuh"

#include <gpuprim/transpose.cuh>

#include <cublas_v2.h>
#include <cuda/std/mdspan>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace bench {
namespace {

template <class Index>
struct source_index {
  Index rows;
  Index cols;
  bool is_batch;

  __host__ __device__ Index operator()(Index i) const {
    const Index within = is_batch ? i % (rows * cols) : i;
    return i - within + within % rows * cols + within / rows;
  }
};

template <class T>
struct is_transposed {
  const T* in;
  const T* out;
  source_index<int64_t> source;
  bool floating;

  // cuBLAS multiplies by one and adds zero, which may change the sign of a zero and the bits of a NaN.
  __host__ __device__ bool operator()(int64_t i) const {
    const T expected = in[source(i)];
    if constexpr (sizeof(T) >= 4) {
      std::conditional_t<sizeof(T) == 4, float, double> a = 0, b = 0; // NOLINT(readability-isolate-declaration)
      memcpy(&a, &expected, sizeof(T));
      memcpy(&b, out + i, sizeof(T));
      return out[i] == expected || (floating && (a == b || (std::isnan(a) && std::isnan(b))));
    } else {
      return out[i] == expected;
    }
  }
};

// Division is far faster in 32 bits.
template <class Index, class T, class Policy>
void gather_transposed(const Policy& policy, const operands& at, const workload& work) {
  const source_index<Index> source{static_cast<Index>(work.rows), static_cast<Index>(work.cols()), work.batch > 1};
  const auto sources = thrust::make_transform_iterator(thrust::make_counting_iterator(Index{0}), source);
  thrust::gather(policy, sources, sources + work.size, at.x<T>(), at.result<T>());
}

void check_cublas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
  }
}

cublasHandle_t cublas() {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) {
    check_cublas(cublasCreate(&handle));
  }
  return handle;
}

// cuBLAS is column-major, so to it the output has our input's shape.
template <class Real, class Geam>
contender geam_contender(Geam geam, int64_t rows, int64_t cols) {
  return {"cuBLAS", true, side::gpu, [=](const operands& at) {
            const Real one = 1;
            const Real zero = 0;
            check_cublas(geam(cublas(), CUBLAS_OP_T, CUBLAS_OP_N, rows, cols, &one, at.x<Real>(), cols, &zero,
                              at.result<Real>(), rows, at.result<Real>(), rows));
          }};
}

template <class T>
problem typed_transpose_problem(const workload& work, const memory& input) {
  const int64_t rows = work.rows;
  const int64_t cols = work.cols();
  const bool floating = work.type == element::f32 || work.type == element::f64;
  problem task;
  task.first = input;
  task.out = array_of<T>(work.size);
  task.in_place = is_for(work, "transpose_in_place");
  const is_transposed<T> check{input.data<T>(), task.out.data<T>(), {rows, cols, work.batch > 1}, floating};
  task.is_right = [=](side) { return all_indices(work.size, check); };

  add_policies(task, [=](const auto& policy, const operands& at) {
    using shape = cuda::std::dextents<int64_t, 3>;
    if (is_for(work, "transpose_in_place")) {
      gpuprim::transpose_in_place(policy, at.result<T>(), rows, cols);
    } else if (work.batch > 1) {
      gpuprim::transpose(policy, cuda::std::mdspan<const T, shape>(at.x<T>(), work.batch, rows, cols),
                         cuda::std::mdspan<T, shape>(at.result<T>(), work.batch, cols, rows));
    } else {
      gpuprim::transpose(policy, at.x<T>(), at.result<T>(), rows, cols);
    }
  });
  if (task.in_place) {
    task.note = "No peer transposes in place.";
    return task;
  }
  add_thrust(task, [=](const auto& policy, const operands& at) {
    if (work.size <= UINT32_MAX) {
      gather_transposed<std::uint32_t, T>(policy, at, work);
    } else {
      gather_transposed<int64_t, T>(policy, at, work);
    }
  });
  if (has_gpu() && floating && work.batch == 1) {
    task.contenders.push_back(work.type == element::f32 ? geam_contender<float>(cublasSgeam_64, rows, cols)
                                                        : geam_contender<double>(cublasDgeam_64, rows, cols));
  }
  return task;
}

problem transpose_problem(const workload& work) {
  return with_element_type(work.type, [&](auto value) {
    using type = decltype(value);
    using bits =
        std::conditional_t<sizeof(type) == 8, std::uint64_t,
                           std::conditional_t<sizeof(type) == 4, std::uint32_t,
                                              std::conditional_t<sizeof(type) == 2, std::uint16_t, std::uint8_t>>>;
    return typed_transpose_problem<bits>(work, input_for<type>(work, 0, {0, 1, sizeof(type) == 1 ? 256.0 : 32768.0}));
  });
}

const unit transpose_unit("transpose", built_element, transpose_problem);

} // namespace
} // namespace bench
