// Finding and calling the functions of a user's strategy.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/custom_policy/call.cuh>
#include <gpuprim/runtime/call.cuh>

#include <atomic>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// How often the strategy's own functions have run. `compare` reads it to tell whether a policy ran only its base.
template <class Strategy>
inline std::atomic<std::uint64_t> own_call_count{0};

// A function is found by its name alone, so that a wrong signature is an error and does not silently run the base. The
// test derives a class from the strategy and from one that has all five names. There, a name that both have is
// ambiguous.
struct function_names {
  int transform;
  int reduce;
  int scan;
  int histogram;
  int transpose;
};

template <class Strategy>
struct with_function_names : Strategy, function_names {};

// One message for each function. They stand outside the macro below, whose whole text the compiler would print.
template <class Strategy, bool Fits>
struct require_signature_of {
  static void transform() {
    static_assert(Fits, "gpuprim: a strategy's transform must be a static function template that takes "
                        "(gpuprim::strategy_call call, std::int64_t size, Out out, Op op, Ins... ins)");
  }
  static void reduce() {
    static_assert(Fits, "gpuprim: a strategy's reduce must be a static function template that takes "
                        "(gpuprim::strategy_call call, In in, std::int64_t size, Out out, T init, Op op)");
  }
  static void scan() {
    static_assert(Fits,
                  "gpuprim: a strategy's scan must be a static function template that takes (gpuprim::strategy_call "
                  "call, In in, std::int64_t size, Out out, const T* init, bool exclusive, Op op)");
  }
  static void histogram() {
    static_assert(
        Fits, "gpuprim: a strategy's histogram must be a static function template that takes (gpuprim::strategy_call "
              "call, BinOf bin_of, Weights weights, std::int64_t size, Sum* sums, std::int64_t bin_count)");
  }
  static void transpose() {
    static_assert(Fits, "gpuprim: a strategy's transpose must be a static function template that takes "
                        "(gpuprim::strategy_call call, In in, Out out, std::int64_t rows, std::int64_t cols)");
  }
};

// Defines has_NAME_v<Strategy>, and call_NAME<Strategy>(call, arguments...).
#define GPUPRIM_STRATEGY_FUNCTION(name)                                                                                \
  template <class Strategy, class = void>                                                                              \
  inline constexpr bool has_##name##_v = true;                                                                         \
  template <class Strategy>                                                                                            \
  inline constexpr bool has_##name##_v<Strategy, std::void_t<decltype(with_function_names<Strategy>::name)>> = false;  \
                                                                                                                       \
  template <class Strategy, class Void, class... Arguments>                                                            \
  inline constexpr bool name##_takes_v = false;                                                                        \
  template <class Strategy, class... Arguments>                                                                        \
  inline constexpr bool                                                                                                \
      name##_takes_v<Strategy, std::void_t<decltype(Strategy::name(std::declval<Arguments>()...))>, Arguments...> =    \
          true;                                                                                                        \
                                                                                                                       \
  template <class Strategy, class... Arguments>                                                                        \
  void call_##name([[maybe_unused]] gpu_call& call, [[maybe_unused]] Arguments&&... arguments) {                       \
    constexpr bool fits = name##_takes_v<Strategy, void, strategy_call, Arguments...>;                                 \
    require_signature_of<Strategy, fits>::name();                                                                      \
    if constexpr (fits) {                                                                                              \
      own_call_count<Strategy>.fetch_add(1, std::memory_order_relaxed);                                                \
      Strategy::name(strategy_call_access::wrap(call), static_cast<Arguments&&>(arguments)...);                        \
    }                                                                                                                  \
  }

GPUPRIM_STRATEGY_FUNCTION(transform)
GPUPRIM_STRATEGY_FUNCTION(reduce)
GPUPRIM_STRATEGY_FUNCTION(scan)
GPUPRIM_STRATEGY_FUNCTION(histogram)
GPUPRIM_STRATEGY_FUNCTION(transpose)
#undef GPUPRIM_STRATEGY_FUNCTION

template <class Strategy>
inline constexpr bool has_any_function_v =
    has_transform_v<Strategy> || has_reduce_v<Strategy> || has_scan_v<Strategy> || has_histogram_v<Strategy> ||
    has_transpose_v<Strategy>;

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
