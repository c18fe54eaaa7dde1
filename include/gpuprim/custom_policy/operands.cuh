// The ranges that a user's strategy gets: a pointer where one will do, and otherwise something that indexes like one.
#pragma once

#include <gpuprim/histogram/image.cuh>

namespace gpuprim::detail {

template <class Source>
auto indexable_input(const Source& source) {
  using T = typename Source::value_type;
  if constexpr (std::is_same_v<Source, detail::source<T, const T*>>) {
    return source.elements;
  } else {
    return computed_by<T>(lifted_element<false, Source>{source});
  }
}

template <class Out>
struct store_at {
  Out out;

  template <class T>
  __device__ void operator()(index_t i, const T& value) const {
    store(out, i, value);
  }
};

// For values of type T.
template <class T, class Out>
auto indexable_output(Out out) {
  if constexpr (std::is_same_v<Out, T*>) {
    return out;
  } else {
    return sink_into(store_at<Out>{out});
  }
}

template <class Op>
struct on_copies {
  mutable Op op;

  template <class... Elements>
  __device__ auto operator()(Elements... elements) const {
    return op(elements...);
  }
};

template <class Samples, class Bins>
struct bin_or_none {
  Samples samples;
  callable<false, bin_t, Bins> bins;
  index_t count;

  __device__ index_t operator()(index_t i) const {
    const bin_t bin = bin_at(samples, bins, i);
    return bin < static_cast<bin_t>(count) ? static_cast<index_t>(bin) : -1;
  }
};

} // namespace gpuprim::detail
