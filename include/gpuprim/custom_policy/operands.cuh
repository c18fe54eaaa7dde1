// The ranges that a user's strategy gets: a pointer where one will do, and otherwise something that indexes like one.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/callable.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/histogram/bins_access.cuh>
#include <gpuprim/histogram/image.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {

template <class Source>
struct unboxed_element {
  Source source;

  __device__ unboxed_t<typename Source::value_type> operator()(index_t i) const { return detail::unboxed(source[i]); }
};

// The strategy sees the user's own types, and no boxes.
template <class Source>
auto indexable_input(const Source& source) {
  using T = typename Source::value_type;
  if constexpr (std::is_same_v<Source, detail::source<T, const T*>>) {
    return reinterpret_cast<const unboxed_t<T>*>(source.elements);
  } else {
    return detail::computed_by<unboxed_t<T>>(unboxed_element<Source>{source});
  }
}

template <class T, class Op, bool Commutes>
combiner<unboxed_t<T>, Op, Commutes> on_unboxed(const combiner<T, Op, Commutes>& op) {
  return {op.op};
}

template <class Out>
struct store_at {
  Out out;

  template <class T>
  __device__ void operator()(index_t i, const T& value) const {
    detail::store(out, i, value);
  }
};

// For values of type T.
template <class T, class Out>
auto indexable_output(Out out) {
  if constexpr (std::is_same_v<Out, unboxed_t<T>*>) {
    return out;
  } else {
    return detail::sink_into(store_at<Out>{out});
  }
}

template <class Samples, class Bins>
struct bin_or_none {
  Samples samples;
  callable<false, bin_t, Bins> bins;
  index_t count;

  __device__ index_t operator()(index_t i) const {
    const bin_t bin = detail::bin_at(samples, bins, i);
    return bin < static_cast<bin_t>(count) ? static_cast<index_t>(bin) : -1;
  }
};

} // namespace gpuprim::detail
