// Scan in a single pass, in a fixed order: decoupled look-back (Merrill and Garland), with a serial fold.
//
// A block brings one tile into shared memory, posts its total, looks back for the fold of the tiles before it, and then
// scans the tile in place and writes it out. Tiles wait in shared memory rather than in registers, so that enough of
// them are in flight while some look back.
//
// Cost: one read and one write of the data. It wins at every size.
#pragma once

#include <gpuprim/device/block.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/look_back.cuh>
#include <gpuprim/runtime/fitted_tile.cuh>
#include <gpuprim/scan/warp_shuffle.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Shape, int Threads, int BytesPerThread, int WindowTiles>
struct scan_tuning {
  using shape = Shape;
  static constexpr int threads = detail::large_block(Shape::threads_or(Threads));
  static constexpr int bytes_per_thread = BytesPerThread;
  static constexpr int window = WindowTiles; // tiles that one look-back reads
  static constexpr int blocks_per_multiprocessor = 4;
  static constexpr int bytes_per_nanosecond = 3200; // of memory
};

// Large tiles keep the chain of look-backs short. Small ones spread a small input over more multiprocessors.
template <class Shape>
using large_scan_tuning = scan_tuning<Shape, 256, 208, 64>;
template <class Shape>
using small_scan_tuning = scan_tuning<Shape, 128, 112, 128>;
inline constexpr index_t small_scan_bytes = index_t{2} << 20;
inline constexpr int largest_single_pass_accumulator = 32;

// A thread owns `items` neighbouring elements of the tile, and takes them a chunk at a time.
template <class Tuning, class Element, class Out, class T>
struct scan_tile {
  using tuning = Tuning;
  // Elements stay in their own type when the output has it too; otherwise they become accumulators on the way in.
  using staged = std::conditional_t<std::is_same_v<Out, Element*> && sizeof(Element) <= sizeof(T), Element, T>;
  using chunk = tile_layout<1, widest_access % sizeof(staged) == 0 ? widest_access / size_of<staged> : 1, 1>;

  static constexpr int threads = Tuning::threads;
  // An odd number, so that neighbouring threads start in different banks.
  static constexpr int chunks =
      (elements_in(Tuning::shape::items_or(Tuning::bytes_per_thread / size_of<staged>), chunk::size) - 1) | 1;
  static constexpr int items = chunks * chunk::size;
  static constexpr int size = threads * items;
  static constexpr int element_bytes = size_of<staged>;
  static constexpr int padding_bytes = 0;
  // A shape that the user asked for stays as it is.
  static constexpr int least_warps = std::is_same_v<typename Tuning::shape, block_shape<>> ? 1 : threads / warp_size;

  using layout = tile_layout<threads, chunk::size, chunks>; // on the way into shared memory
  using block = shuffle_block<T, threads>;
  using predecessors = look_back<T, Tuning::window>;

  struct storage {
    typename block::storage warp_totals;
    typename predecessors::storage window;
    raw_array<T, 1> before;
    arrival_barrier arrival;
    int index;
  };

  // Calls visit(start of the chunk, its count) for each chunk of a thread's `count` elements.
  template <class Visit>
  __device__ static void for_each_chunk(staged* mine, int count, Visit visit) {
    if (count >= items) {
#pragma unroll
      for (int i = 0; i < chunks; ++i) {
        visit(mine + i * chunk::size, whole_tile{});
      }
    } else {
      for (int first = 0; first < count; first += chunk::size) {
        visit(mine + first, count - first);
      }
    }
  }
};

// Blocks that start together would all load, then all look back, then all store. So after one block for each
// multiprocessor, those of the first wave start no faster than memory can serve them.
template <class Tile>
__device__ void stagger_first_wave(int multiprocessors) {
  using tuning = typename Tile::tuning;
  constexpr int nanoseconds_per_tile = Tile::size * size_of<typename Tile::staged> / tuning::bytes_per_nanosecond;
  if (block_index() > multiprocessors && block_index() < multiprocessors * tuning::blocks_per_multiprocessor) {
    __nanosleep((block_index() - multiprocessors) * nanoseconds_per_tile);
  }
}

// Shared memory limits the resident blocks, so the bounds tell the compiler not to save registers for more.
template <class Tile, class In, class Out, class T, class Op>
__global__ void __launch_bounds__(Tile::threads, 1)
    tuned_scan_kernel(In in, index_t size, Out out, maybe<T> init, scan_kind kind, Op op, mailboxes<T> boxes,
                      int tile_size, int multiprocessors) {
  using staged = typename Tile::staged;
  using chunk = typename Tile::chunk;
  auto& storage = block_storage<typename Tile::storage>();
  staged* const tile_elements = tile_after<typename Tile::storage, staged>();
  const tiled_range range{0, size, tile_size};

  const int tile = detail::take_tile(boxes.room, storage.index, [&](int likely) {
    detail::stagger_first_wave<Tile>(multiprocessors);
    range.prefetch_tile(in, likely);
    boxes.warm_up(likely);
  });
  const int count = range.count_of(tile);
  const index_t first = range.first_of(tile);
  detail::start_block_load<typename Tile::layout>(tile_elements, in + first, count, storage.arrival).finish();

  staged* const mine = tile_elements + thread_index() * Tile::items;
  const int my_count = count - thread_index() * Tile::items;
  maybe<T> my_total;
  Tile::for_each_chunk(mine, my_count, [&](const staged* elements, auto chunk_count) {
    const source<T, const staged*> as_accumulators{elements, {}};
    my_total.append(detail::fold_items<chunk>(as_accumulators, detail::load_tile<chunk>(elements, 0, chunk_count), 0,
                                              chunk_count, op),
                    op);
  });
  const auto prefix = typename Tile::block{storage.warp_totals}.scan(my_total.value, divide_up(count, Tile::items), op);

  maybe<T> running = init;
  if (tile > 0) {
    if (thread_index() == 0) {
      boxes.post(tile, mail::total, prefix.total);
    }
    if (warp_index() == 0) {
      const T before = typename Tile::predecessors{storage.window, boxes}.prefix_before(tile, prefix.total, op);
      if (lane_index() == 0) {
        storage.before[0] = before;
      }
    }
    __syncthreads();
    running = {storage.before[0], true};
  } else if (thread_index() == 0 && block_count() > 1) {
    boxes.post(0, mail::prefix, init.present ? op(init.value, prefix.total) : prefix.total);
  }

  running.append(prefix.before, op);
  Tile::for_each_chunk(mine, my_count, [&](staged* elements, auto chunk_count) {
    const auto items = detail::load_tile<chunk>(static_cast<const staged*>(elements), 0, chunk_count);
    detail::store_tile<chunk>(elements, 0, chunk_count, [&](int item) {
      return detail::scan_step(running, detail::convert<T>(items.get(item)), kind, op);
    });
  });

  constexpr int warp_items = warp_size * Tile::items;
  if (const int offset = warp_index() * warp_items; offset < count) {
    detail::warp_store(out + first + offset, tile_elements + offset, min_of(count - offset, warp_items));
  }
}

template <class Tuning, class In, class Out, class T, class Op>
void scan_in_one_pass(gpu_call& call, In in, index_t size, Out out, const T* init, scan_kind kind, Op op) {
  using tile = scan_tile<Tuning, value_t<In>, Out, T>;
  const fitted_tile fitted = detail::fit_tile<tile, typename tile::storage>(call);
  const index_t tiles = divide_up(size, fitted.size);
  const int staggered = fitted.size == tile::size ? call.multiprocessors() : 0; // short tiles have a smaller first wave
  const mailroom_scratch room(call, tiles > 1 ? tiles * mailboxes<T>::bytes_each : 0);
  detail::launch(call, tuned_scan_kernel<tile, In, Out, T, Op>, {tiles, tile::threads, fitted.shared_bytes}, in, size,
                 out, detail::maybe_from(init), kind, op, mailboxes<T>{room.get()}, fitted.size, staggered);
}

template <class Shape, class In, class Out, class T, class Op>
void run_scan(tuned_strategy<Shape> /*strategy*/, gpu_call& call, source<T, In> input, index_t size, Out out,
              const T* init, scan_kind kind, Op op) {
  if constexpr (sizeof(T) > largest_single_pass_accumulator) {
    // Too few would fit in a tile, and their mailboxes would outgrow the promised scratch.
    detail::reduce_then_scan<scanning_warps<Shape>>(call, input, size, out, init, kind, op);
  } else if (size <= small_scan_bytes / size_of<T>) {
    detail::scan_in_one_pass<small_scan_tuning<Shape>>(call, input.elements, size, out, init, kind, op);
  } else {
    detail::scan_in_one_pass<large_scan_tuning<Shape>>(call, input.elements, size, out, init, kind, op);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
