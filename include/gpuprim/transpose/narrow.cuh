// Transposes with one short side, such as interleaved channels to planes and back.
//
// A square tile would be mostly empty, so this one spans the short side whole. On the interleaved side it is a single
// contiguous stretch, which shared memory holds as it is; on the other side it is one run in each plane.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/divisor.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/card.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/matrix_shape.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Words, int Threads, int Steps, int MostBlocks>
struct narrow_tile {
  using words = Words;
  using word = typename Words::word;
  using element = typename Words::element;
  static constexpr int threads = Threads;
  static constexpr int steps = Steps;
  static constexpr int most_blocks = MostBlocks; // for each multiprocessor; more would leave too few registers

  static constexpr int per_word = Words::per_word;
  static constexpr int sector_words = elements_in(sector_bytes, size_of<word>);

  index_t length; // of a plane
  index_t pitch;  // from one plane to the next
  int planes;
  int capacity;  // words
  int run;       // elements of each plane in one tile
  int halo;      // elements that shared memory holds before the run
  int run_words; // that a tile moves for each plane
  int padding_mask;
  small_divisor by_run_words;
  small_divisor by_planes;

  // Planes are ragged if they do not start on aligned addresses. They are then written in whole sectors, or read in
  // whole words, which may start before the run. The halo holds those earlier elements.
  narrow_tile(const gpu_call& call, index_t plane_length, index_t plane_pitch, int plane_count, bool ragged,
              bool writes_planes)
      : length(plane_length), pitch(plane_pitch), planes(plane_count),
        capacity(capacity_for(plane_count, detail::shared_bytes_for_two_blocks(call))), run(run_for(ragged)),
        halo(ragged ? (writes_planes ? Words::per_sector : per_word) : 0),
        run_words(run / per_word + (ragged && !writes_planes ? 1 : 0)), padding_mask(planes % 2 == 0 ? -1 : 0),
        by_run_words(run_words), by_planes(planes) {}

  // Runs have at least two words.
  static constexpr int least_words_per_plane = 3 * max_of(sector_words, 2);
  static constexpr int most_planes = (Threads * Steps - 1) / least_words_per_plane;

  // Neighbouring lanes are `planes` words apart. If that is even, a word of padding between them avoids bank conflicts.
  static int padded_bytes(int word_count, int planes) {
    return (word_count + (planes % 2 == 0 ? word_count / planes : 0)) * size_of<word>;
  }

  [[nodiscard]] std::size_t shared_bytes() const { return padded_bytes(capacity, planes); }

  [[nodiscard]] __device__ word& staged_word(int index) const {
    return shared_array<word>()[index + (by_planes.divide(index) & padding_mask)];
  }

  // Element `along` of a plane, in a stretch that starts `shift` elements into its first word.
  [[nodiscard]] __device__ element& staged_element(int shift, int plane, int along) const {
    const int group = along + (per_word > 1 ? by_planes.divide(shift + plane) : 0);
    return shared_array<element>()[shift + plane + along * planes + (group & -per_word & padding_mask)];
  }

  // Calls visit(step, index) for this thread's share of the first `count` words.
  template <class Visit>
  __device__ static void for_each_step(int count, Visit visit) {
#pragma unroll
    for (int step = 0; step < Steps; ++step) {
      if (const int index = thread_index() + step * Threads; index < count) {
        visit(step, index);
      }
    }
  }

  // Calls visit(step, plane, first element of the word within the run).
  template <class Visit>
  __device__ void for_each_run_word(Visit visit) const {
    for_each_step(planes * run_words, [&](int step, int index) {
      const int plane = by_run_words.divide(index);
      visit(step, plane, (index - plane * run_words) * per_word);
    });
  }

private:
  // Where shared memory is short, the threads leave out their last steps.
  static int capacity_for(int planes, int budget_bytes) {
    int word_count = Threads * Steps;
    while (padded_bytes(word_count, planes) > budget_bytes && word_count - Threads > planes * least_words_per_plane) {
      word_count -= Threads;
    }
    return word_count;
  }

  [[nodiscard]] int run_for(bool ragged) const {
    const int spare_words = per_word > 1 ? 1 : 0; // the interleaved stretch may straddle one more
    const int fitting = (capacity - spare_words) / planes - (ragged ? sector_words : 0);
    constexpr int line_words = elements_in(line_bytes, size_of<word>);
    // A run is a whole number of cache lines, unless that would waste much of the tile.
    const int multiple = fitting >= 2 * line_words ? line_words : sector_words;
    return fitting / multiple * multiple * per_word;
  }
};

template <class Tile, class In, class Out>
__global__ void __launch_bounds__(Tile::threads, min_of(Tile::most_blocks, detail::blocks_that_fill(Tile::threads)))
    split_planes_kernel(In all_in, Out all_out, matrix_shape shape, Tile tile, unsigned tiles_each) {
  using words = typename Tile::words;
  const auto block = shape.split(blockIdx.x, tiles_each);
  const In in = all_in + block.batch * shape.in.batch;
  const Out out = all_out + block.batch * shape.out.batch;
  const index_t top = index_t{block.within} * tile.run - tile.halo;
  const int extent = tile.halo + tile.run;
  const int begin = top < 0 ? tile.halo : 0;
  const int end = static_cast<int>(min_of<index_t>(tile.length - top, extent + 1));
  const int shift = words::template offset_of<Tile::per_word>(in, top * tile.planes);
  const index_t in_first = top * tile.planes - shift;
  const int stretch_words = divide_up(shift + extent * tile.planes, Tile::per_word);

  detail::with_constant(
      top > 0 && end > extent && in_first + stretch_words * Tile::per_word <= tile.length * tile.planes,
      [&](auto interior) {
        packed<typename Tile::word, Tile::steps> mine;
        Tile::for_each_step(stretch_words, [&](int step, int index) {
          const index_t first = in_first + index * Tile::per_word;
          mine.set(step,
                   interior ? words::load_whole(in, first) : words::load_guarded(in, first, tile.length * tile.planes));
        });
        Tile::for_each_step(stretch_words, [&](int step, int index) { tile.staged_word(index) = mine.get(step); });
        __syncthreads();

        tile.for_each_run_word([&](int /*step*/, int plane, int place) {
          const index_t out_top = plane * tile.pitch + top;
          const int along = place + tile.halo - words::template offset_of<words::per_sector>(out, out_top);
          const auto element = [&](int k) { return tile.staged_element(shift, plane, along + k); };
          if (interior) {
            words::store_whole(out, out_top + along, element);
          } else {
            words::store_part(out, out_top + along, begin - along, end - along, element);
          }
        });
      });
}

template <class Tile, class In, class Out>
__global__ void __launch_bounds__(Tile::threads, min_of(Tile::most_blocks, detail::blocks_that_fill(Tile::threads)))
    interleave_planes_kernel(In all_in, Out all_out, matrix_shape shape, Tile tile, unsigned tiles_each) {
  using words = typename Tile::words;
  using element = typename Tile::element;
  constexpr int per_word = Tile::per_word;
  const auto block = shape.split(blockIdx.x, tiles_each);
  const In in = all_in + block.batch * shape.in.batch;
  const Out out = all_out + block.batch * shape.out.batch;
  const index_t top = index_t{block.within} * tile.run;
  const int end = static_cast<int>(min_of<index_t>(tile.length - top, tile.run));
  const int shift = words::template offset_of<per_word>(out, top * tile.planes);
  const auto start_of = [&](int plane) { return plane * tile.pitch + top; };
  const auto along_of = [&](int plane, int place) {
    return place - words::template offset_of<per_word>(in, start_of(plane));
  };

  detail::with_constant(top > 0 && top + tile.run + per_word <= tile.length, [&](auto interior) {
    packed<typename Tile::word, Tile::steps> mine;
    tile.for_each_run_word([&](int step, int plane, int place) {
      const index_t first = start_of(plane) + along_of(plane, place);
      if (interior) {
        mine.set(step, words::load_whole(in, first));
      } else if (along_of(plane, place) < end) {
        mine.set(step, words::load_guarded(in, first, (tile.planes - 1) * tile.pitch + tile.length));
      }
    });
    tile.for_each_run_word([&](int step, int plane, int place) {
      const auto loaded = mine.get(step);
      const auto parts = detail::from_bytes<packed<element, per_word>>(detail::pack(loaded).words);
      const int along = tile.halo + along_of(plane, place);
#pragma unroll
      for (int k = 0; k < per_word; ++k) {
        tile.staged_element(shift, plane, along + k) = parts.get(k);
      }
    });
  });
  __syncthreads();

  // The halo is a whole number of words, and is left out.
  const int skipped_words = tile.halo * tile.planes / per_word;
  const int stretch_end = shift + end * tile.planes;
  const Out stretch = out + (top * tile.planes - shift);
  detail::with_constant(shift == 0 && stretch_end % per_word == 0, [&](auto whole_words) {
    Tile::for_each_step(divide_up(stretch_end, per_word), [&](int /*step*/, int index) {
      const auto parts =
          detail::from_bytes<packed<element, per_word>>(detail::pack(tile.staged_word(skipped_words + index)).words);
      const auto part = [&](int k) { return parts.get(k); };
      const int first = index * per_word;
      if (whole_words) {
        words::store_whole(stretch, first, part);
      } else {
        words::store_part(stretch, first, shift - first, stretch_end - first, part);
      }
    });
  });
}

// The input's rows are the interleaved side, and have no padding.
template <class Tile, class In, class Out>
void split_planes(gpu_call& call, In in, Out out, const matrix_shape& shape) {
  using words = typename Tile::words;
  const bool ragged = words::template is_ragged<words::per_sector>(out, shape.out.col, shape.out.batch);
  const Tile tile(call, shape.rows, shape.out.col, static_cast<int>(shape.cols), ragged, true);
  const index_t tiles_each = divide_up(shape.rows + max_of(tile.halo - 1, 0), tile.run);
  detail::launch(call, split_planes_kernel<Tile, In, Out>,
                 {shape.batches * tiles_each, Tile::threads, tile.shared_bytes()}, in, out, shape, tile,
                 static_cast<unsigned>(tiles_each));
}

// The output's rows are the interleaved side, and have no padding.
template <class Tile, class In, class Out>
void interleave_planes(gpu_call& call, In in, Out out, const matrix_shape& shape) {
  using words = typename Tile::words;
  const bool ragged = words::template is_ragged<words::per_word>(in, shape.in.row, shape.in.batch);
  const Tile tile(call, shape.cols, shape.in.row, static_cast<int>(shape.rows), ragged, false);
  const index_t tiles_each = divide_up(shape.cols, tile.run);
  detail::launch(call, interleave_planes_kernel<Tile, In, Out>,
                 {shape.batches * tiles_each, Tile::threads, tile.shared_bytes()}, in, out, shape, tile,
                 static_cast<unsigned>(tiles_each));
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
