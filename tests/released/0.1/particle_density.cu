// The mass of particles on a two-dimensional grid. They arrive chunk by chunk, and each chunk adds to the same sums.
#include <gpuprim/histogram.cuh>

#include <thrust/device_vector.h>

#include <iostream>
#include <vector>

namespace {

struct grid_bins {
  gpuprim::even_bins<float> x;
  gpuprim::even_bins<float> y;

  [[nodiscard]] std::int64_t count() const { return x.count() * y.count(); }

  __device__ std::int64_t operator()(float2 position) const {
    const std::int64_t column = x(position.x);
    const std::int64_t row = y(position.y);
    return column < 0 || row < 0 ? -1 : row * x.count() + column;
  }
};

} // namespace

int main() try {
  constexpr int chunks = 5;
  constexpr int chunk_size = 1000;
  const grid_bins grid{gpuprim::even_bins(4, 0.F, 4.F), gpuprim::even_bins(2, -1.F, 1.F)};
  thrust::device_vector<double> mass_in_cell(grid.count());

  for (int chunk = 0; chunk < chunks; ++chunk) {
    // In place of a file: each chunk is a vertical line of particles, heavier than the last. The fifth is off the grid.
    std::vector<float2> line(chunk_size);
    for (int i = 0; i < chunk_size; ++i) {
      line[i] = {static_cast<float>(chunk), static_cast<float>(i - 250) / chunk_size};
    }
    const thrust::device_vector<float2> positions(line);
    const thrust::device_vector<float> masses(chunk_size, 0.5F * static_cast<float>(chunk + 1));
    gpuprim::weighted_histogram_add(positions.begin(), positions.end(), masses.begin(), grid, mass_in_cell.begin());
  }

  for (std::int64_t cell = 0; cell < grid.count(); ++cell) {
    std::cout << mass_in_cell[cell] << ((cell + 1) % grid.x.count() == 0 ? '\n' : ' ');
  }
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
