// Keeping what a piece of work returned, and telling whether two such results agree.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>
#include <gpuprim/types/foreign_names.cuh>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace gpuprim::detail {
inline namespace GPUPRIM_VERSIONED {

// Stands for a result, or a part of one, that cannot be compared.
struct no_snapshot {};

template <template <class> class Expression, class T, class = void>
inline constexpr bool supports_v = false;
template <template <class> class Expression, class T>
inline constexpr bool supports_v<Expression, T, std::void_t<Expression<T>>> = true;

template <class T>
using tuple_length = decltype(sizeof(std::tuple_size<T>));
template <class T>
using begin_member = decltype(std::declval<const T&>().begin());
template <class T>
using equality = decltype(static_cast<bool>(std::declval<const T&>() == std::declval<const T&>()));

// snapshot::of(result) copies a result to the host, as numbers, std::vectors, std::tuples and values that have ==.
// Only containers that own their elements are opened: a view may point to memory that the host cannot read.
struct snapshot {
  template <class T>
  static auto of(const T& result) {
    using name = template_of<T>;
    if constexpr (name::is("thrust", "device_reference")) {
      return snapshot::of(static_cast<typename T::value_type>(result));
    } else if constexpr (name::is("thrust", "device_vector")) {
      return snapshot::of_device_vector(result);
    } else if constexpr (name::is("std", "vector") || name::is("thrust", "host_vector") ||
                         (supports_v<tuple_length, T> && supports_v<begin_member, T>)) {
      return snapshot::of_each(result.size(), [&](std::size_t i) -> decltype(auto) { return result[i]; });
    } else if constexpr (name::is("std", "complex") || name::is("cuda::std", "complex") ||
                         name::is("thrust", "complex")) {
      return std::vector{result.real(), result.imag()};
    } else if constexpr (name::is("std", "pair") || name::is("cuda::std", "pair") || name::is("thrust", "pair")) {
      return snapshot::of_parts(result.first, result.second);
    } else if constexpr (supports_v<tuple_length, T>) {
      return snapshot::of_tuple(result, std::make_index_sequence<std::tuple_size_v<T>>{});
    } else if constexpr (is_number_v<T> || std::is_same_v<T, std::string> ||
                         (!supports_v<begin_member, T> && supports_v<equality, T> && std::is_copy_constructible_v<T>)) {
      return result;
    } else {
      return no_snapshot{};
    }
  }

private:
  template <class T>
  static constexpr bool can_compare = !std::is_same_v<decltype(snapshot::of(std::declval<const T&>())), no_snapshot>;

  template <class ElementAt>
  static auto of_each([[maybe_unused]] std::size_t size, [[maybe_unused]] ElementAt element_at) {
    if constexpr (can_compare<std::decay_t<decltype(element_at(0))>>) {
      std::vector<decltype(snapshot::of(element_at(0)))> copy;
      copy.reserve(size);
      for (std::size_t i = 0; i < size; ++i) {
        copy.push_back(snapshot::of(element_at(i)));
      }
      return copy;
    } else {
      return no_snapshot{};
    }
  }

  // One copy for all the elements, where the vector's own iterators would make one for each.
  template <class Vector, class T = typename Vector::value_type>
  static auto of_device_vector(const Vector& result) {
    std::vector<char> bytes(result.size() * sizeof(T));
    if (!bytes.empty()) {
      detail::throw_if_failed(cudaMemcpy(bytes.data(), result.data().get(), bytes.size(), cudaMemcpyDeviceToHost),
                              "copying the compared result");
    }
    return snapshot::of_each(result.size(),
                             [&](std::size_t i) { return detail::from_bytes<T>(&bytes[i * sizeof(T)]); });
  }

  template <class... Parts>
  static auto of_parts([[maybe_unused]] const Parts&... parts) {
    if constexpr ((can_compare<Parts> && ...)) {
      return std::tuple<decltype(snapshot::of(parts))...>(snapshot::of(parts)...);
    } else {
      return no_snapshot{};
    }
  }

  template <class Tuple, std::size_t... Index>
  static auto of_tuple(const Tuple& result, std::index_sequence<Index...> /*indices*/) {
    using std::get; // each library's tuples have their own
    return snapshot::of_parts(get<Index>(result)...);
  }
};

// Whether two snapshots agree.
struct agreement {
  std::optional<double> relative;
  double absolute;

  // `scale` is the largest magnitude in the vector that the two are elements of.
  template <class T>
  [[nodiscard]] bool holds(const T& a, const T& b, [[maybe_unused]] double scale = 0) const {
    if constexpr (is_floating_v<T>) {
      const double x = detail::convert<double>(a);
      const double y = detail::convert<double>(b);
      if (!std::isfinite(x) || !std::isfinite(y)) {
        return x == y || (std::isnan(x) && std::isnan(y));
      }
      const double magnitude = max_of(scale, max_of(std::fabs(x), std::fabs(y)));
      return std::fabs(x - y) <= absolute + relative.value_or(half_the_digits<T>()) * magnitude;
    } else {
      return static_cast<bool>(a == b);
    }
  }

  template <class T>
  [[nodiscard]] bool holds(const std::vector<T>& a, const std::vector<T>& b, double /*scale*/ = 0) const {
    double scale = 0;                 // NOLINT(misc-const-correctness): it changes for floats
    if constexpr (is_floating_v<T>) { // a scan's prefixes may pass through zero, where their errors do not
      for (const T& element : a) {
        const double magnitude = std::fabs(detail::convert<double>(element));
        scale = std::isfinite(magnitude) ? max_of(scale, magnitude) : scale;
      }
    }
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [&](const T& x, const T& y) { return holds(x, y, scale); });
  }

  template <class... Parts>
  [[nodiscard]] bool holds(const std::tuple<Parts...>& a, const std::tuple<Parts...>& b, double /*scale*/ = 0) const {
    const auto against_b = [&](const Parts&... x) {
      return std::apply([&](const Parts&... y) { return (holds(x, y) && ...); }, b);
    };
    return std::apply(against_b, a);
  }

private:
  template <class T>
  static constexpr double half_the_digits() {
    return sizeof(T) >= 8                              ? 0x1p-26
           : sizeof(T) == 4                            ? 0x1p-12
           : narrow_format_v<T> == narrow_format::half ? 0x1p-5
                                                       : 0x1p-3;
  }
};

// A snapshot with its type erased, since each policy may give another type.
class kept_result {
public:
  kept_result() = default;

  template <class Result>
  explicit kept_result([[maybe_unused]] const Result& result) {
    using T = decltype(snapshot::of(result));
    if constexpr (!std::is_same_v<T, no_snapshot>) {
      value_ = std::make_shared<T>(snapshot::of(result));
      agrees_ = agree<T>;
    }
  }

  [[nodiscard]] bool can_compare_with(const kept_result& other) const {
    return agrees_ != nullptr && agrees_ == other.agrees_;
  }

  [[nodiscard]] bool agrees_with(const kept_result& other, const agreement& rule) const {
    return can_compare_with(other) && agrees_(value_.get(), other.value_.get(), rule);
  }

private:
  template <class T>
  static bool agree(const void* a, const void* b, const agreement& rule) {
    return rule.holds(*static_cast<const T*>(a), *static_cast<const T*>(b));
  }

  std::shared_ptr<const void> value_;
  bool (*agrees_)(const void*, const void*, const agreement&) = nullptr;
};

} // namespace GPUPRIM_VERSIONED
} // namespace gpuprim::detail
