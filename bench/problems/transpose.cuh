// Transposes of any type, beside a gather by Thrust and cuBLAS.
#pragma once

#include "contenders.cuh"
#include "samples.cuh"

#include <gpuprim/transpose.cuh>

#include <cublas_v2.h>
#include <cuda/std/mdspan>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace bench {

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
    if constexpr (std::is_integral_v<T> && sizeof(T) >= 4) {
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

inline void check_cublas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
  }
}

inline cublasHandle_t cublas() {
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

// The operands and the check. `floating` says whether T holds the bits of a float or a double.
template <class T>
problem uncontested_transpose(const workload& work, const memory& input, bool floating) {
  problem task;
  task.first = input;
  task.out = output_for<T>(work);
  const is_transposed<T> check{input.data<T>(), task.out.data<T>(), {work.rows, work.cols(), work.batch > 1}, floating};
  task.is_right = [=](side) { return all_indices(work.size, check); };
  return task;
}

template <class T>
problem transpose_problem_of(const workload& work, const memory& input, bool floating) {
  const int64_t rows = work.rows;
  const int64_t cols = work.cols();
  problem task = uncontested_transpose<T>(work, input, floating);
  add_policies(task, [=](const auto& policy, const operands& at) {
    using shape = cuda::std::dextents<int64_t, 3>;
    if (work.batch > 1) {
      gpuprim::transpose(policy, cuda::std::mdspan<const T, shape>(at.x<T>(), work.batch, rows, cols),
                         cuda::std::mdspan<T, shape>(at.result<T>(), work.batch, cols, rows));
    } else {
      gpuprim::transpose(policy, at.x<T>(), at.result<T>(), rows, cols);
    }
  });
  add_thrust(task, [=](const auto& policy, const operands& at) {
    if (work.size <= UINT32_MAX) {
      gather_transposed<std::uint32_t, T>(policy, at, work);
    } else {
      gather_transposed<int64_t, T>(policy, at, work);
    }
  });
  if (has_gpu() && floating && work.batch == 1) {
    task.contenders.push_back(sizeof(T) == sizeof(float) ? geam_contender<float>(cublasSgeam_64, rows, cols)
                                                         : geam_contender<double>(cublasDgeam_64, rows, cols));
  }
  return task;
}

} // namespace bench
