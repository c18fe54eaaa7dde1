// Calling a user's function from code that serves both processors.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/zip_view.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {

// A __host__ __device__ template must switch off nvcc's check of what it calls. So the call itself is made by one of
// these two, each for one processor, and giving a kernel a host function is still an error. A user's call operator need
// not be const.
template <bool OnHost>
struct invoker {
  template <class Function, class... Arguments>
  __device__ static auto invoke(Function& function, Arguments&&... arguments)
      -> std::decay_t<decltype(function(static_cast<Arguments&&>(arguments)...))> {
    return function(static_cast<Arguments&&>(arguments)...);
  }
};

template <>
struct invoker<true> {
  template <class Function, class... Arguments>
  static auto invoke(Function& function, Arguments&&... arguments)
      -> std::decay_t<decltype(function(static_cast<Arguments&&>(arguments)...))> {
    return function(static_cast<Arguments&&>(arguments)...);
  }
};

template <bool OnHost, class Function>
struct user_function {
  mutable Function function;

  // The function gets copies that it may change, so one that takes T& compiles, as in Thrust.
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class... Elements>
  __host__ __device__ auto operator()(const Elements&... elements) const {
    return on_copies<unboxed_t<Elements>...>(detail::unboxed(elements)...);
  }

  // The same for element `index` of each input, except that a zip iterator gives a view, if the function takes one.
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class... Ins>
  __host__ __device__ auto at(index_t index, const Ins&... ins) const {
    if constexpr ((is_zip_v<Ins> || ...)) {
      return on_views(0, index, ins...);
    } else {
      return (*this)(detail::load(ins, index)...);
    }
  }

private:
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class... Elements>
  __host__ __device__ auto on_copies(Elements... elements) const {
    return invoker<OnHost>::invoke(function, elements...);
  }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class In>
  __host__ __device__ static auto view_at(const In& in, index_t index) {
    if constexpr (is_zip_v<In>) {
      return zip_view_of<OnHost, In>::of(*(in + index));
    } else {
      return detail::load(in, index);
    }
  }

  // A function that returns its view gives a copy, since the output may be where the view points.
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class In, class... Others,
            class Result = decltype(invoker<OnHost>::invoke(std::declval<Function&>(), view_at(std::declval<In>(), 0),
                                                            view_at(std::declval<Others>(), 0)...))>
  __host__ __device__ auto on_views(int /*preferred*/, index_t index, const In& in, const Others&... others) const {
    using owned = std::conditional_t<std::is_same_v<Result, decltype(view_at(in, 0))>, value_t<In>, Result>;
    return owned(invoker<OnHost>::invoke(function, view_at(in, index), view_at(others, index)...));
  }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class... Ins>
  __host__ __device__ auto on_views(long /*otherwise*/, index_t index, const Ins&... ins) const {
    return (*this)(detail::load(ins, index)...);
  }
};

// The same, but the result is converted to Result, so that the host knows its type even for a device lambda.
template <bool OnHost, class Result, class Function>
struct callable {
  user_function<OnHost, Function> function;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ callable(const Function& given) : function{given} {}

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class... Elements>
  __host__ __device__ Result operator()(const Elements&... elements) const {
    return detail::convert<Result>(function(elements...));
  }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class... Ins>
  __host__ __device__ Result at(index_t index, const Ins&... ins) const {
    return detail::convert<Result>(function.at(index, ins...));
  }
};

} // namespace gpuprim::detail
