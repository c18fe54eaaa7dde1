// Tiles follow the card. Where shared memory is short, the same kernel takes fewer elements at a time, and its last
// warps have none, as in a partial tile.
#pragma once

#include <gpuprim/device/storage.cuh>
#include <gpuprim/runtime/launch.cuh>

namespace gpuprim::detail {

struct fitted_tile {
  int size;
  std::size_t shared_bytes;
};

// Tile has `threads` with `items` each, of `element_bytes`, and may shrink down to `least_warps`.
template <class Tile, class Storage>
fitted_tile fit_tile(const gpu_call& call) {
  constexpr int warp_items = warp_size * Tile::items;
  constexpr int warp_bytes = warp_items * Tile::element_bytes;
  constexpr int other_bytes = tile_offset<Storage> + Tile::padding_bytes;
  const int fitting_warps = (detail::shared_bytes_for_two_blocks(call) - other_bytes) / warp_bytes;
  const int warps = min_of(max_of(fitting_warps, int{Tile::least_warps}), Tile::threads / warp_size);
  return {warps * warp_items, static_cast<std::size_t>(other_bytes + warps * warp_bytes)};
}

} // namespace gpuprim::detail
