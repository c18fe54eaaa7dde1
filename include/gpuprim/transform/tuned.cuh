// Transform with wide accesses, and enough of them in flight to keep memory busy.
//
// Numbers move as 16-byte words, in tiles that start on the output's cache lines. An input that is then misaligned, or
// a fancy iterator, moves one element at a time, with as many bytes in flight. Structs whose size does not divide 16
// are shuffled, or staged in shared memory. In a small input each element gets a thread, since the code for tiles is
// slow to fetch.
//
// Cost: one read of each input and one write.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/single_pass/status_scratch.cuh>
#include <gpuprim/single_pass/tile_status.cuh>
#include <gpuprim/transform/naive.cuh>
#include <gpuprim/transform/shared_memory.cuh>
#include <gpuprim/transform/tiles.cuh>
#include <gpuprim/transform/warp_shuffle.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct transform_tuning {
  static constexpr int threads = 256;
  static constexpr int threads_of_small_tiles = 128;
  static constexpr int bytes_per_thread = 32;   // over all inputs
  static constexpr int resident_threads = 2048; // on a multiprocessor, if the host does not know the size
  // Of a small input, for each multiprocessor.
  static constexpr int most_with_thread_each = 1024; // four times as many if they are structs that would be staged
  static constexpr int most_small_bytes = 16 * 1024;
  static constexpr int largest_with_thread_each = 48; // bytes; a larger element takes too many loads
};

// The layout is that of the whole block, or of each warp.
template <int Threads, class Layout>
struct direct_mover {
  static constexpr int threads = Threads;
  using layout = Layout;
  static constexpr std::size_t shared_bytes = 0;

  template <class In, class Count>
  __device__ static auto load(In tile, Count count) {
    return detail::load_tile<layout>(tile, detail::rank_among<layout::threads>(), count);
  }

  template <class Out, class Count, class Make>
  __device__ static void store(Out tile, Count count, Make make) {
    detail::store_tile<layout>(tile, detail::rank_among<layout::threads>(), count, make);
  }
};

// The `head` lets the tiles start on a cache line. It and what follows the last whole tile get a thread for each
// element, which takes far less code than a short tile.
template <class Mover, class Out, class Op, class... Ins>
__global__ void __launch_bounds__(Mover::threads)
    tuned_transform_kernel(device_size bound, int head, int loose_blocks, status_memory tickets, Out out, Op op,
                           Ins... ins) {
  using layout = typename Mover::layout;
  constexpr unsigned tile_size = Mover::threads * layout::items;
  const index_t size = bound.now();
  const auto tiles = static_cast<index_t>(static_cast<std::uint64_t>(max_of<index_t>(size - head, 0)) / tile_size);
  if (block_index() < loose_blocks) {
    if (const index_t i = grid_rank() + (grid_rank() < head ? 0 : tiles * tile_size); i < size) {
      detail::store(out, i, op(detail::load(ins, i)...));
    }
    return;
  }
  // If the host did not know the size, there may be fewer blocks than tiles. Tickets then keep the tiles in order,
  // without which memory is a tenth slower.
  const int blocks = block_count() - loose_blocks;
  const unsigned first = head + (layout::threads < Mover::threads ? warp_index() * layout::size : 0);
#pragma unroll 1
  for (index_t tile = block_index() - loose_blocks; tile < tiles;) {
    detail::transform_tile<Mover, scatters_v<Out>>(first + tile * tile_size, whole_tile{}, out, op, ins...);
    if (tiles <= blocks) {
      return;
    }
    __syncthreads(); // all have read the last ticket
    tile = index_t{blocks} +
           detail::take_tile(tickets, shared_storage<int>(), static_cast<int>(tiles), [](int /*probable*/) {});
  }
}

template <int Threads, class Layout, class Out, class Op, class... Ins>
void transform_directly(gpu_call& call, const device_size& size, int head, Out out, Op op, Ins... ins) {
  constexpr int tile_size = Threads * Layout::items;
  const index_t tiles = max_of<index_t>(size.most() - head, 0) / tile_size;
  const index_t most_loose = size.is_known() ? size.most() - tiles * tile_size : head + tile_size;
  const auto loose_blocks = static_cast<int>(divide_up(most_loose, Threads));
  const index_t resident = index_t{call.multiprocessors()} * (transform_tuning::resident_threads / Threads);
  const index_t blocks = size.is_known() || tiles > max_blocks ? tiles : min_of(tiles, resident);
  const status_scratch tickets(call, blocks < tiles ? 1 : 0);
  detail::launch(call, tuned_transform_kernel<direct_mover<Threads, Layout>, Out, Op, Ins...>,
                 {loose_blocks + blocks, Threads, blocks < tiles ? sizeof(int) : 0}, size, head, loose_blocks,
                 tickets.get(), out, op, ins...);
}

// Such as float3, which takes fewer shuffles than it would accesses to shared memory.
template <class Iterator>
inline constexpr bool is_three_words_v = is_shuffled<Iterator>() && element_bytes_v<Iterator> == 12;
template <class Iterator>
inline constexpr bool is_other_odd_struct_v = is_odd_struct_v<Iterator> && !is_three_words_v<Iterator>;

// Some operand is a 12-byte struct, and none is another odd one. The last line leaves out a scatter, whose first
// input is its map and whose output is no array. That is faster with staging.
template <class Out, class In, class... Others>
inline constexpr bool suits_shuffles_v =
    ((is_three_words_v<Out> || is_three_words_v<In>) || ... || is_three_words_v<Others>) &&
    !((is_other_odd_struct_v<Out> || is_other_odd_struct_v<In>) || ... || is_other_odd_struct_v<Others>) &&
    (std::is_pointer_v<Out> || is_three_words_v<In>);

template <class In, class Out>
using sized_like_t = std::conditional_t<std::is_same_v<In, output_indices>, Out, In>;

template <class Iterator>
Iterator array_behind(Iterator iterator) {
  return iterator;
}
template <class T>
T* array_behind(computed<index_t, index_into<T>> places) {
  return places.function.array;
}

template <class Iterator>
inline constexpr int bytes_behind_v = element_bytes_v<decltype(detail::array_behind(std::declval<Iterator>()))>;

// Counts the elements before a cache line starts, in the first argument that is an array. Tiles start there, since a
// sector that two warps share would be written in two parts.
template <class First, class... Others>
int elements_before_line([[maybe_unused]] First first, [[maybe_unused]] Others... others) {
  if constexpr (std::is_pointer_v<First>) {
    return static_cast<int>(-reinterpret_cast<std::uintptr_t>(first) % line_bytes / sizeof(*first));
  } else if constexpr (sizeof...(Others) > 0) {
    return detail::elements_before_line(others...);
  } else {
    return 0;
  }
}

// The tiles of transform_directly(): of wide words if every operand is an array, and otherwise of single elements.
template <class Tuning, class Config, class Out, class... Ins>
class direct_layouts {
public:
  static constexpr int threads = Config::threads_or(Tuning::threads);
  static constexpr int largest_bytes = largest_element_bytes<Out, sized_like_t<Ins, Out>...>();

private:
  static constexpr int input_bytes = (element_bytes_v<sized_like_t<Ins, Out>> + ...);
  static constexpr int widest_run = elements_in(widest_access, largest_bytes);
  static constexpr int most_runs = widest_run == widest_access ? 1 : 8; // a second word of bytes gains nothing
  static constexpr int run_bytes = widest_run * input_bytes;
  static constexpr int default_runs = min_of(elements_in(Tuning::bytes_per_thread, run_bytes), most_runs);
  static constexpr int items = Config::items_or(widest_run * default_runs);
  static constexpr int run = greatest_common_divisor(items, widest_run);

  static constexpr bool indexes_narrow_elements = ((bytes_behind_v<Ins> < element_bytes_v<Ins>) || ...);
  // Where a warp's access is shorter than a cache line, its next one takes the rest.
  static constexpr bool has_tile_per_warp = ((bytes_behind_v<Ins> * warp_size < line_bytes) || ...);

public:
  using of_words = tile_layout<threads, run, items / run>;
  using of_elements = tile_layout<has_tile_per_warp ? warp_size : threads, 1,
                                  Config::items_or(indexes_narrow_elements ? 8 : min_of(items, 16))>;
};

template <class Tuning = transform_tuning, class Config, class Out, class Op, class... Ins>
void run_transform(tuned_strategy<Config> /*strategy*/, gpu_call& call, const device_size& size, Out out, Op op,
                   Ins... ins) {
  using layouts = direct_layouts<Tuning, Config, Out, Ins...>;

  if constexpr (std::is_same_v<Config, block_config<>> && layouts::largest_bytes <= Tuning::largest_with_thread_each) {
    const index_t most_small = min_of(Tuning::most_with_thread_each * (has_odd_struct_v<Out, Ins...> ? 4 : 1),
                                      Tuning::most_small_bytes / layouts::largest_bytes);
    if (size.most() <= call.multiprocessors() * most_small) {
      detail::run_transform(naive_strategy<>{}, call, size, out, op, ins...);
      return;
    }
  }
  if constexpr (suits_shuffles_v<Out, Ins...>) {
    detail::run_transform(warp_shuffle_strategy<Config>{}, call, size, out, op, ins...);
  } else if constexpr (has_odd_struct_v<Out, Ins...>) {
    detail::run_transform(shared_memory_strategy<Config>{}, call, size, out, op, ins...);
  } else if constexpr ((std::is_pointer_v<Out> && ... && std::is_pointer_v<sized_like_t<Ins, Out>>)) {
    const int head = detail::elements_before_line(out);
    detail::transform_directly<layouts::threads, typename layouts::of_words>(call, size, head, out, op, ins...);
  } else {
    const int head = detail::elements_before_line(out, detail::array_behind(ins)...);
    detail::transform_directly<layouts::threads, typename layouts::of_elements>(call, size, head, out, op, ins...);
  }
}

// Small tiles would draw too many tickets if the size is not known.
template <int Items, class Out, class Op, class... Ins>
void run_transform(small_tiles_strategy<Items> /*strategy*/, gpu_call& call, const device_size& size, Out out, Op op,
                   Ins... ins) {
  using tuning = transform_tuning;
  if (size.is_known() && size.most() > call.multiprocessors() * tuning::most_with_thread_each) {
    detail::run_transform(tuned_strategy<block_config<tuning::threads_of_small_tiles, Items>>{}, call, size, out, op,
                          ins...);
  } else {
    detail::run_transform(tuned_strategy<>{}, call, size, out, op, ins...);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
