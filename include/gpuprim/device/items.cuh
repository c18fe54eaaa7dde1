// One thread loading and storing its own neighbouring elements, its items. The named reduces and scans start this way.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/tile.cuh>

namespace gpuprim::detail {

// The bytes that decide how many items fit in a thread's registers. Large totals fill those, however small the
// elements.
template <class Source>
inline constexpr int item_bytes_v = size_of<typename Source::value_type> > 2 * widest_access
                                        ? max_of(size_of<typename Source::element_type>,
                                                 size_of<typename Source::value_type>)
                                        : size_of<typename Source::element_type>;

// By default a thread takes 64 bytes at a time. Four wide loads in flight for each thread keep memory busy.
template <class Config, class Source>
inline constexpr int items_per_thread = Config::items_or(elements_in(64, item_bytes_v<Source>));

// items[i] is input[first + i], from registers.
template <int Items, class Source>
struct loaded_items {
  Source input;
  index_t first;
  packed<typename Source::element_type, Items> elements;

  __device__ typename Source::value_type operator[](int i) const { return input.to_total(elements.get(i), first + i); }
};

// Loads `count` elements, from none up to Items. A full set moves 16 bytes at a time if it is aligned.
template <int Items, class Source>
__device__ loaded_items<Items, Source> load_items(const Source& input, index_t first, int count) {
  using run = tile_layout<1, Items, 1>;
  if (count == Items) {
    return {input, first, detail::load_tile<run>(input.elements + first, 0, whole_tile{})};
  }
  return {input, first, detail::load_tile<run>(input.elements + (count > 0 ? first : 0), 0, count)};
}

// Stores make(i) at out[first + i] in the same way. It calls make(0), make(1), ... in that order.
template <int Items, class Out, class Make>
__device__ void store_items(Out out, index_t first, int count, Make make) {
  using run = tile_layout<1, Items, 1>;
  if (count == Items) {
    detail::store_tile<run>(out + first, 0, whole_tile{}, make);
  } else if (count > 0) {
    detail::store_tile<run>(out + first, 0, count, make);
  }
}

} // namespace gpuprim::detail
