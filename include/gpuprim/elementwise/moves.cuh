// The elementwise calls that move elements to other places: gather, scatter and reverse.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/elementwise/dispatch.cuh>
#include <gpuprim/elementwise/swap.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/transform.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// The map decides how much of this range is used, so only its first element can be checked. With a stencil, none may be
// used, and then it may be null.
template <class Stencil, class Iterator>
region mapped_region(const char* name, Iterator start, const device_size& size) {
  const bool may_be_unused = !std::is_same_v<Stencil, absent> || !size.is_known();
  if constexpr (std::is_pointer_v<input_t<Iterator>>) {
    if (may_be_unused && detail::as_input(start) == nullptr) {
      return {};
    }
  }
  return detail::region_of(name, start, min_of<index_t>(size.most(), 1));
}

template <class In>
struct element_at {
  In in;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class Index>
  __host__ __device__ value_t<In> operator()(const Index& index) const {
    return detail::load(in, static_cast<index_t>(index));
  }
};

// Gets the place and the stencil's element. The input is read only where that is accepted.
template <bool Gathers, class In, class Out, class Predicate>
struct move_if_accepted {
  In in;
  Out out;
  Predicate accepts;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class Both>
  __host__ __device__ void operator()(index_t i, const Both& loaded) const {
    if (accepts(loaded.second)) {
      const auto place = static_cast<index_t>(loaded.first);
      detail::store(out, Gathers ? i : place, detail::load(in, Gathers ? place : i));
    }
  }
};

template <class Out>
struct store_at_place : scattering {
  Out out;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class Both>
  __host__ __device__ void operator()(index_t /*index*/, const Both& loaded) const {
    detail::store(out, static_cast<index_t>(loaded.first), loaded.second);
  }
};

// out[i] = in[map[i]] if it Gathers, and otherwise out[map[i]] = in[i].
template <bool Gathers, class Policy, class In, class Map, class Out, class Stencil = absent, class Predicate = absent>
Out move_by_map(const Policy& policy, const device_size& size, In in, Map map, Out out, Stencil stencil = {},
                [[maybe_unused]] Predicate accepts = {}) {
  constexpr bool on_host = is_host_policy_v<Policy>;
  const region input =
      Gathers ? detail::mapped_region<Stencil>("input", in, size) : detail::region_of("first", in, size);
  const region output =
      Gathers ? detail::region_of("out", out, size) : detail::mapped_region<Stencil>("out", out, size);
  const region places = detail::region_of(Gathers ? "map_first" : "map", map, size);
  const region judged = detail::region_of("stencil", stencil, size);
  detail::require_all_apart({output}, {input, places, judged});

  detail::execute_on_range(policy, size, {input, places, judged, output}, [&](auto strategy, auto& call) {
    auto from = detail::carried_input<on_host>(in);
    auto to = detail::as_output(out);
    constexpr int bytes = size_of<value_t<In>>;
    using mover = with_small_tiles_t<decltype(strategy), bytes == 4 || bytes == 8, Gathers ? 4 : 2>;
    if constexpr (!std::is_same_v<Stencil, absent>) {
      const move_if_accepted<Gathers, decltype(from), decltype(to), Predicate> move{from, to, accepts};
      detail::run_transform(mover{}, call, size, detail::sink_into(move), take_both{}, detail::as_input(map),
                            detail::carried_input<on_host>(stencil));
    } else if constexpr (Gathers) {
      detail::run_transform(mover{}, call, size, to, element_at<decltype(from)>{from}, detail::as_input(map));
    } else {
      detail::run_transform(mover{}, call, size, detail::sink_into(store_at_place<decltype(to)>{{}, to}), take_both{},
                            detail::as_input(map), from);
    }
  });
  return out + (Gathers ? size.most() : 0);
}

// A range from its end, wherever that turns out to be.
template <class Iterator>
struct mirrored {
  using value_type = value_t<Iterator>;

  Iterator start;
  device_size size;
  index_t index = 0;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ mirrored operator+(index_t offset) const { return {start, size, index + offset}; }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ decltype(auto) operator*() const { return *(start + (size.now() - 1 - index)); }
};

template <class Iterator>
mirrored<Iterator> from_end(Iterator start, const device_size& size) {
  return {start, size};
}

struct store_half {
  device_size size;
  index_t* out;

  __host__ __device__ void operator()(index_t /*once*/) const { *out = size.now() / 2; }
};

template <class Policy, class In>
void dispatch_reverse(const Policy& policy, In first, const device_size& size) {
  const region memory = detail::region_of("first", first, size);
  detail::require_apart(memory, memory.of_count());
  detail::execute_on_range(policy, size.most() / 2, {memory}, [&](auto strategy, auto& call) {
    const scratch<index_t, std::decay_t<decltype(call)>> pairs(call, size.is_known() ? 0 : 1);
    detail::for_each_index(call, size.is_known() ? 0 : 1, store_half{size, pairs.data()});
    detail::swap_one_by_one(strategy, call, {size.most() / 2, pairs.data()}, detail::as_output(first),
                            detail::from_end(detail::as_output(first), size));
  });
}

template <class Policy, class In, class Out>
Out dispatch_reverse_copy(const Policy& policy, In first, const device_size& size, Out out) {
  const region input = detail::region_of("first", first, size);
  const region output = detail::region_of("out", out, size);
  detail::require_apart(output, input);
  detail::execute_on_range(policy, size, {input, output}, [&](auto strategy, auto& call) {
    detail::run_transform(strategy, call, size, detail::as_output(out), identity{},
                          detail::carried<is_host_policy_v<Policy>>(detail::from_end(detail::as_input(first), size)));
  });
  return out + size.most();
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
