// From the public overloads of the sorts to a strategy: checks, the order, and a home for each output.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/ordering/order.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/fill.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/misuse.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/sort/by_primitives.cuh>
#include <gpuprim/sort/intervals.cuh>
#include <gpuprim/sort/tuned.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/up_to.cuh>

#include <limits>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// `absent` in place of segments stands for the whole range.
template <class Segments>
auto sorted_bounds([[maybe_unused]] const Segments& segments, const device_size& size) {
  if constexpr (std::is_same_v<Segments, absent>) {
    return detail::all_of_size(size);
  } else {
    return segments_access::bounds_of(segments, size);
  }
}

template <class Policy, class Segments, class Less>
constexpr bool is_valid_sort() {
  if constexpr (std::is_same_v<Segments, absent>) {
    return can_call<Policy, Less>();
  } else {
    return are_segments<Segments>() && can_call<Policy, Less>();
  }
}

template <class Policy, class Iterator>
auto in_place([[maybe_unused]] Iterator first) {
  if constexpr (std::is_same_v<Iterator, absent>) {
    return no_values{};
  } else {
    return detail::column_in_place(detail::carried<is_host_policy_v<Policy>>(detail::as_output(first)));
  }
}

// Indices up to `largest` must fit in the output's integers.
template <class Out>
void require_room_for_index([[maybe_unused]] const char* name, [[maybe_unused]] index_t largest) {
  if constexpr (std::is_integral_v<value_t<Out>>) {
    // NOLINTNEXTLINE(readability-redundant-parentheses): max may be a macro
    if (largest > static_cast<signed_128>((std::numeric_limits<value_t<Out>>::max)())) {
      detail::refuse(std::string(name) + " has integers of " + std::to_string(8 * sizeof(value_t<Out>)) +
                     " bits, which cannot hold the index " + std::to_string(largest));
    }
  }
}

template <class Policy, class Keys, class Values, class Segments, class Less>
void sort_in_place(const Policy& policy, Keys first, const range_end<Keys>& last, Values values,
                   const Segments& segments, Less less) {
  const device_size size = detail::checked_range<Policy>(first, last);
  if constexpr (is_valid_sort<Policy, Segments, Less>()) {
    const auto bounds = detail::sorted_bounds(segments, size);
    const region key_memory = detail::region_of(std::is_same_v<Values, absent> ? "first" : "keys_first", first, size);
    const region value_memory = detail::region_of("values", values, size);
    const region offsets = detail::memory_of(bounds);
    detail::require_apart(key_memory, value_memory);
    detail::require_apart(value_memory, key_memory);
    detail::require_apart(key_memory, offsets);
    detail::require_apart(value_memory, offsets);
    if (size.most() == 0 || bounds.count == 0) {
      return;
    }
    detail::execute(policy, {key_memory, value_memory, offsets}, [&](auto strategy, auto& call) {
      if constexpr (is_host_policy_v<Policy>) {
        detail::require_rising_offsets(bounds.now());
      }
      const auto job = detail::job_of(size, detail::in_place<Policy>(first), detail::in_place<Policy>(values),
                                      detail::order_of<is_host_policy_v<Policy>, value_t<Keys>>(less));
      detail::run_sort(detail::sorter_of(strategy), call, job, bounds);
    });
  }
}

// A column that ends in `out`. Passes read their home, so any output but an array of the input's type gets one in
// scratch, which is copied at the end. An `absent` output is not.
template <class Call, class In, class Out>
class output_column {
public:
  using element = value_t<In>;
  static constexpr bool is_home = std::is_same_v<Out, unboxed_t<element>*>;

  output_column(Call& call, In in, Out out, const device_size& size)
      : call_(call), in_(in), out_(out), size_(size), own_home_(call, is_home ? 0 : size.most(), in) {}

  [[nodiscard]] auto get() const {
    if constexpr (is_home) {
      return detail::copied_column(in_, reinterpret_cast<element*>(out_));
    } else {
      return detail::copied_column(in_, own_home_.data());
    }
  }

  void finish() const {
    if constexpr (!is_home && !std::is_same_v<Out, absent>) {
      detail::for_each_index(call_, size_, copy_element<Out, const element*>{out_, own_home_.data()});
    }
  }

private:
  Call& call_;
  In in_;
  Out out_;
  device_size size_;
  scratch<element, Call> own_home_;
};

template <class Call>
class output_column<Call, absent, absent> {
public:
  output_column(Call& /*call*/, absent /*in*/, absent /*out*/, const device_size& /*size*/) {}

  [[nodiscard]] no_values get() const { return {}; }
  void finish() const {}
};

// The names of a copying sort's arguments, for messages.
struct copy_names {
  const char* keys;
  const char* keys_out;
  const char* values_out;
};

template <class Policy, class Keys, class Values, class KeysOut, class ValuesOut, class Less>
void sort_into(const Policy& policy, const copy_names& names, Keys keys, const device_size& size, Values values,
               KeysOut keys_out, ValuesOut values_out, Less less) {
  if constexpr (can_call<Policy, Less>()) {
    const region inputs[] = {detail::region_of(names.keys, keys, size), detail::region_of("values", values, size)};
    const region outputs[] = {detail::region_of(names.keys_out, keys_out, size),
                              detail::region_of(names.values_out, values_out, size)};
    detail::require_all_apart({outputs[0], outputs[1]}, {inputs[0], inputs[1]});
    if (size.most() == 0) {
      return;
    }
    detail::execute(policy, {inputs[0], inputs[1], outputs[0], outputs[1]}, [&](auto strategy, auto& call) {
      const auto to = [&](auto in, auto out) {
        const auto input = detail::carried_input<is_host_policy_v<Policy>>(in);
        return output_column<std::decay_t<decltype(call)>, std::decay_t<decltype(input)>,
                             decltype(detail::as_output(out))>(call, input, detail::as_output(out), size);
      };
      const auto sorted_keys = to(keys, keys_out);
      const auto sorted_values = to(values, values_out);
      const auto job = detail::job_of(size, sorted_keys.get(), sorted_values.get(),
                                      detail::order_of<is_host_policy_v<Policy>, value_t<Keys>>(less));
      detail::run_sort(detail::sorter_of(strategy), call, job, detail::all_of_size(size));
      sorted_keys.finish();
      sorted_values.finish();
    });
  }
}

template <class Index>
struct index_as {
  __host__ __device__ Index operator()(index_t index) const { return static_cast<Index>(index); }
};

template <class Policy, class In, class Out, class Less>
Out dispatch_argsort(const Policy& policy, In first, const range_end<In>& last, Out out, Less less) {
  using index = std::conditional_t<std::is_integral_v<value_t<Out>>, value_t<Out>, index_t>;
  const device_size size = detail::checked_range<Policy>(first, last);
  detail::require_room_for_index<Out>("indices", size.most() - 1);
  detail::sort_into(policy, {"first", "", "indices"}, first, size, detail::computed_by<index>(index_as<index>{}),
                    absent{}, out, less);
  return out + size.most();
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
