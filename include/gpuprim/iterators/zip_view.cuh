// What a user's function gets from a zip iterator: a tuple that refers to the elements, as in Thrust. The function may
// then leave one unread, because it is out of range. The references are const, so the input stays as it is.
// Only for_each Writes, and so gets the references as they are.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/types/foreign_names.cuh>

namespace gpuprim::detail {

template <class Reference, bool Follows>
struct followed {
  using type = Reference;
};
template <class Reference>
struct followed<Reference, true> {
  using type = decltype(*(&std::declval<const Reference&>()).get());
};

// An iterator over Values gives a Reference. `type` is what the function gets in its place, and of() makes that.
template <bool OnHost, bool Writes, class Reference, class Value, class = void>
struct zip_view {
  static constexpr bool is_tuple = false;
  static constexpr bool is_thrust_reference = template_of<Reference>::is("thrust", "device_reference") ||
                                              template_of<Reference>::is("thrust", "tagged_reference");
  // The host cannot follow a reference to device memory, so it takes a copy.
  static constexpr bool follows = !OnHost && is_thrust_reference;
  using plain = typename followed<Reference, follows>::type;
  using type = std::conditional_t<
      Writes, plain,
      std::conditional_t<std::is_same_v<plain, Value&> || std::is_same_v<plain, const Value&>, const Value&, Value>>;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ static type of(const Reference& reference) {
    if constexpr (follows) {
      return *(&reference).get();
    } else {
      return reference;
    }
  }
};

// Tuples convert to each other part by part. Going through a tuple of these avoids get(), whose header is slow to
// compile.
template <bool OnHost, bool Writes, class Reference, class Value>
struct viewed_part {
  using view = zip_view<OnHost, Writes, Reference, Value>;

  typename view::type part;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ viewed_part(const Reference& reference) : part(view::of(reference)) {}

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ operator typename view::type() const { return part; }
};

template <bool OnHost, bool Writes, template <class...> class Proxy, class... References,
          template <class...> class Tuple, class... Values>
struct zip_view<
    OnHost, Writes, Proxy<References...>, Tuple<Values...>,
    std::enable_if_t<name_of_template<Tuple>().is_standard("tuple") && sizeof...(References) == sizeof...(Values) &&
                     (name_of_template<Proxy>().is_standard("tuple") ||
                      name_of_template<Proxy>().is("thrust::detail", "tuple_of_iterator_references"))>> {
  static constexpr bool is_tuple = true;
  using type = Tuple<typename zip_view<OnHost, Writes, References, Values>::type...>;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ static type of(const Proxy<References...>& references) {
    return type(Tuple<viewed_part<OnHost, Writes, References, Values>...>(references));
  }
};

template <bool OnHost, class In, bool Writes = false>
using zip_view_of = zip_view<OnHost, Writes, decltype(*std::declval<const In&>()), value_t<In>>;

// Whether In gives tuples of references, so that their parts are read only when they are used.
template <class In, class = void>
inline constexpr bool is_zip_v = false;

template <class In>
inline constexpr bool is_zip_v<In, std::enable_if_t<zip_view_of<false, In>::is_tuple>> =
    !std::is_same_v<typename zip_view_of<false, In>::type, value_t<In>>;

} // namespace gpuprim::detail
