// y = A x for a sparse matrix in CSR form: one segment for each row. Long and empty rows cost no more than others.
#include <gpuprim/segmented.cuh>

#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>

#include <iostream>
#include <vector>

int main() try {
  // 1 0 2 0
  // 0 0 0 0
  // 3 4 5 6
  const thrust::device_vector<float> values(std::vector<float>{1, 2, 3, 4, 5, 6});
  const thrust::device_vector<int> columns(std::vector<int>{0, 2, 0, 1, 2, 3});
  const thrust::device_vector<int> row_lengths(std::vector<int>{2, 0, 4});
  const thrust::device_vector<float> x(std::vector<float>{1, 10, 100, 1000});

  thrust::device_vector<int> row_offsets(row_lengths.size() + 1);
  gpuprim::offsets_from_counts(row_lengths.begin(), row_lengths.end(), row_offsets.begin());

  const auto entries = thrust::make_counting_iterator(0);
  const auto product = [a = values.data().get(), column = columns.data().get(),
                        vector = x.data().get()] __device__(int entry) { return a[entry] * vector[column[entry]]; };
  thrust::device_vector<float> y(row_lengths.size());
  gpuprim::segmented_transform_reduce(entries, entries + values.size(),
                                      gpuprim::offset_segments(row_offsets.begin(), row_offsets.end()), y.begin(),
                                      product, 0.F, std::plus<>{});

  std::cout << "y = " << y[0] << ' ' << y[1] << ' ' << y[2] << '\n';
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
