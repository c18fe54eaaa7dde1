// A warp's tile in shared memory, from which it can read off the total of any segment.
//
// Each lane scans its own items, restarting at the heads, and the warp scans the lanes' totals. A segment's total is
// then the prefix at its last element. If the segment began in an earlier lane, the total of those lanes is added.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {

template <class T, int BytesPerLane>
struct warp_tile {
  // Neighbours, for each lane. Other structs get more, which spreads the cost of the warp's scan, and an odd number.
  static constexpr int items = widest_access % sizeof(T) == 0 || sizeof(T) < 8
                                   ? min_of(elements_in(BytesPerLane, size_of<T>), 32)
                                   : (elements_in(2 * BytesPerLane, size_of<T>) - 1) | 1;
  static constexpr int size = warp_size * items;
  // After each lane's items, to put neighbouring lanes in different banks.
  static constexpr int padding = widest_access % sizeof(T) == 0 ? widest_access / size_of<T> : 0;

  // From global memory, lanes load neighbouring words, or single elements of a fancy iterator.
  template <class In>
  static constexpr int per_load = std::is_pointer_v<In> && padding > 0
                                      ? min_of(elements_per_access<value_t<In>>, int{items})
                                      : 1;
  template <class In>
  using coalesced = tile_layout<warp_size, per_load<In>, items / per_load<In>>;
  using run = tile_layout<1, items, 1>;

  alignas(max_of(std::size_t{widest_access}, alignof(T))) raw_array<T, warp_size*(items + padding)> values;
  alignas(widest_access) bool is_head[size];

  template <class In>
  __device__ static packed<value_t<In>, items> load(In from, int count) {
    packed<value_t<In>, items> loaded;
    detail::with_tile_count<coalesced<In>>(count, [&](auto known_count) {
      loaded = detail::load_tile<coalesced<In>, reading::once>(from, lane_index(), known_count);
    });
    return loaded;
  }

  template <class In>
  __device__ void stage(const packed<value_t<In>, items>& loaded, int count) {
    constexpr bool converts_blanks = std::is_same_v<value_t<In>, T> || (is_number_v<value_t<In>> && is_number_v<T>);
    __syncwarp(); // the last tile's values have been read
#pragma unroll
    for (int first = 0; first < items; first += per_load<In>) {
      T* const to = values.items + place_of(lane_index() * per_load<In>) + place_of(first * warp_size);
      detail::store_tile<tile_layout<1, per_load<In>, 1>>(to, 0, aligned_tile{}, [&](int k) {
        const bool exists = converts_blanks || coalesced<In>::position(lane_index(), first + k) < count;
        return exists ? detail::convert<T>(loaded.get(first + k)) : blank<T>();
      });
    }
    __syncwarp();
  }

  // The total of a whole tile that has no heads. The result is in lane 0.
  template <class Op>
  __device__ T fold(const Op& op) {
    const auto elements = detail::load_tile<run>(static_cast<const T*>(mine()), 0, aligned_tile{});
    T total = elements.get(0);
#pragma unroll
    for (int item = 1; item < items; ++item) {
      total = op(total, elements.get(item));
    }
    return warp_group::reduce(total, warp_size, op);
  }

  __device__ void clear_heads() {
    detail::store_tile<run>(is_head + lane_index() * items, 0, aligned_tile{}, [](int /*item*/) { return false; });
  }

  // Marks the places beyond a short tile as heads, so that they never reach the operator.
  __device__ void mark_heads_from(int count) {
#pragma unroll 1
    for (int position = count + lane_index(); position < size; position += warp_size) {
      is_head[position] = true;
    }
  }

  // Scans each lane's items in place, and clears the heads. Gives the total of the earlier lanes since their last head.
  // `carry` is what came before the tile.
  template <class Op>
  __device__ T scan_in_lanes(const maybe<T>& carry, const Op& op) {
    __syncwarp(); // the heads have been marked
    const auto heads =
        detail::load_tile<run>(static_cast<const bool*>(is_head + lane_index() * items), 0, aligned_tile{});
    clear_heads();
    T running = carry.value;
    using chunk = tile_layout<1, min_of(max_of(int{padding}, 1), int{items}), 1>;
#pragma unroll
    for (int first = 0; first < items; first += chunk::size) {
      const auto elements = detail::load_tile<chunk>(static_cast<const T*>(mine() + first), 0, aligned_tile{});
      detail::store_tile<chunk>(mine() + first, 0, aligned_tile{}, [&](int k) {
        const bool continues = !heads.get(first + k) && (first + k > 0 || (lane_index() == 0 && carry.present));
        return running = continues ? op(running, elements.get(k)) : elements.get(k);
      });
    }

    unsigned any_head = 0;
    for (const unsigned word : heads.words) {
      any_head |= word;
    }
    const unsigned head_lanes = __ballot_sync(whole_warp, any_head != 0 ? 1 : 0) | 1U;
    const int since_head = __clz(static_cast<int>(head_lanes << (warp_size - 1 - lane_index())));
#pragma unroll
    for (int distance = 1; distance < warp_size; distance *= 2) {
      const T left = detail::shuffle(running, lane_index() - distance);
      if (distance <= since_head) {
        running = op(left, running);
      }
    }
    __syncwarp(); // any lane may read the values
    return detail::shuffle(running, lane_index() - 1);
  }

  // The whole warp calls this, each lane for a segment of its own. `before` is what scan_in_lanes gave.
  template <class Op>
  __device__ maybe<T> total_of(int begin, int end, const T& before, const Op& op) {
    const unsigned last = max_of(end - 1, 0);
    const int owner = static_cast<int>(last / items);
    const T before_owner = detail::shuffle(before, owner);
    const T in_lane = values[place_of(last)];
    return {begin < owner * items ? op(before_owner, in_lane) : in_lane, begin < end};
  }

private:
  __device__ static int place_of(unsigned position) { return static_cast<int>(position + position / items * padding); }
  __device__ T* mine() { return values.items + lane_index() * (items + padding); }
};

} // namespace gpuprim::detail
