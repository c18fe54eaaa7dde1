// Uneven edges in shared memory, behind a table that leaves each sample only a few of them to search.
//
// The edges' range is cut into even cells, and edges and samples get their cell from the same rising function. However
// that rounds, an edge in an earlier cell is below the sample and one in a later cell is above it.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/exact.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {

template <class Edge, class Real>
struct edge_table {
  const Edge* edges;
  const unsigned* cells; // how many edges lie before the cell (low 16 bits), and before the next cell (high 16)
  Real lower;
  Real scale;
  Real last_cell;
  Edge top;
  unsigned count;
  bool closed;

  template <class Number>
  [[nodiscard]] __device__ int cell_of(Number number) const {
    return static_cast<int>(std::fmin(std::fmax((detail::convert<Real>(number) - lower) * scale, Real{0}), last_cell));
  }

  // A sample outside the edges gets a number beyond the last bin.
  template <class Sample>
  __device__ unsigned operator()(Sample sample) const {
    const unsigned cell = cells[cell_of(sample)];
    unsigned reached = cell & 0xffffU;
    for (unsigned beyond = cell >> 16U; reached < beyond;) {
      const unsigned middle = (reached + beyond) / 2;
      const bool is_below = detail::exact_less(sample, edges[middle]);
      beyond = is_below ? middle : beyond;
      reached = is_below ? reached : middle + 1;
    }
    const unsigned last_bin = closed && !detail::exact_less(top, sample) ? count - 1 : count;
    return detail::is_nan(sample) || reached == 0 ? UINT32_MAX : min_of(reached - 1, last_bin);
  }
};

// What the host gives a kernel, from which each block builds its own table.
template <class Edges, class Sample>
struct edge_table_recipe {
  using edge = value_t<Edges>;
  using real = std::conditional_t<sizeof(edge) <= sizeof(float) && sizeof(Sample) <= sizeof(float), float, double>;
  static constexpr index_t most_bins = 0xfffe;

  Edges edges;
  int count;
  int cell_count;
  bool closed;

  [[nodiscard]] __host__ __device__ std::size_t edge_bytes() const { return round_up((count + 1) * sizeof(edge), 4U); }
  [[nodiscard]] std::size_t shared_bytes() const { return edge_bytes() + cell_count * sizeof(unsigned); }

  // The whole block calls this, and passes a barrier before it uses the table.
  [[nodiscard]] __device__ edge_table<edge, real> build(unsigned char* shared) const {
    auto* const copies = reinterpret_cast<edge*>(shared);
    auto* const cells = reinterpret_cast<unsigned*>(shared + edge_bytes());
    for (int i = thread_index(); i <= count; i += block_size()) {
      copies[i] = detail::load(edges, i);
    }
    __syncthreads();

    // The outermost edges are often infinite, or far from the rest.
    const auto lower = detail::convert<real>(copies[1]);
    const real scale = static_cast<real>(cell_count) / (detail::convert<real>(copies[count - 1]) - lower);
    const bool spreads = std::isfinite(lower) && std::isfinite(scale) && scale > 0;
    const edge_table<edge, real> table{copies,
                                       cells,
                                       spreads ? lower : 0,
                                       spreads ? scale : 0,
                                       static_cast<real>(cell_count - 1),
                                       copies[count],
                                       static_cast<unsigned>(count),
                                       closed};

    const auto edges_before = [&](int cell) {
      int before = 0;
      for (int beyond = count + 1; before < beyond;) {
        const int middle = (before + beyond) / 2;
        const bool is_before = table.cell_of(copies[middle]) < cell;
        before = is_before ? middle + 1 : before;
        beyond = is_before ? beyond : middle;
      }
      return static_cast<unsigned>(before);
    };
    for (int cell = thread_index(); cell < cell_count; cell += block_size()) {
      cells[cell] = edges_before(cell) | edges_before(cell + 1) << 16U;
    }
    return table;
  }
};

} // namespace gpuprim::detail
