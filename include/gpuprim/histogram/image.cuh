// An image as the samples of a histogram. Its channels' histograms lie end to end, so to a strategy they are one.
//
// The image is read as lines: stretches of memory, as long as its strides allow, in which the channels repeat with a
// period. A dense RGB image is one line of period 3, padded rows are a line each, and so are the rows of each plane.
#pragma once

#include <gpuprim/device/warp.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/runtime/view.cuh>

namespace gpuprim::detail {

template <class T>
struct image_samples {
  using value_type = T;
  static constexpr bool has_words =
      std::is_trivially_copyable_v<T> && alignof(T) == sizeof(T) && sizeof(T) < widest_access;
  static constexpr int per_word = has_words ? widest_access / size_of<T> : 1;

  const T* data;
  index_t channel_count;
  index_t bins_per_channel;
  axis rows; // of lines. What a line spans has one element here
  axis cols;
  axis planes;
  index_t line_length = 1;
  index_t period = 1; // channels beyond channel_count, such as an unused alpha, are skipped
  index_t words_per_line = 1;

  image_samples(const T* first, const view& image, index_t bins)
      : data(first), channel_count(image.axes[2].extent), bins_per_channel(bins), rows(image.axes[0]),
        cols(image.axes[1]), planes(image.axes[2]) {
    if (cols.extent == 1 || (rows.extent > 1 && rows.stride < cols.stride)) {
      std::swap(rows, cols);
    }
    if (planes.stride == 1) {
      period = channel_count;
      join_line(planes);
    }
    const index_t longest_period = planes.extent > 1 ? 1 : period * per_word; // beyond it, most words hold no sample
    if (cols.stride >= period && cols.stride <= longest_period) {
      period = cols.stride;
      if (rows.stride == cols.extent * cols.stride) {
        join_line(rows);
      }
      join_line(cols);
    }
    const bool lines_are_aligned =
        is_aligned(data, per_word * sizeof(T)) && (rows.stride | cols.stride | planes.stride) % per_word == 0;
    words_per_line = divide_up(line_length + (lines_are_aligned ? 0 : per_word - 1), per_word);
  }

  [[nodiscard]] __host__ __device__ index_t line_count() const { return rows.extent * cols.extent * planes.extent; }

  struct place {
    const T* line;
    index_t plane;
    index_t along;
  };

  // Where the unit `index` is, if each line has `per_line` of them.
  [[nodiscard]] __host__ __device__ place locate(index_t index, index_t per_line) const {
    if (index < per_line) {
      return {data, 0, index};
    }
    const index_t along = take_digit(index, per_line);
    const index_t plane = take_digit(index, planes.extent);
    const index_t col = take_digit(index, cols.extent);
    return {data + (index * rows.stride + col * cols.stride + plane * planes.stride), plane, along};
  }

private:
  void join_line(axis& along) {
    line_length += (along.extent - 1) * along.stride;
    along = {};
  }

  __host__ __device__ static index_t take_digit(index_t& number, index_t base) {
    if (base == 1) {
      return 0;
    }
    const index_t rest = number / base;
    const index_t digit = number - rest * base;
    number = rest;
    return digit;
  }
};

template <class T, class Sum>
using image_job = histogram_job<image_samples<T>, unit_weights, Sum>;

GPUPRIM_CALLS_HOST_OR_DEVICE
template <class T, class Bins>
__host__ __device__ bin_t bin_at(const image_samples<T>& image, const Bins& bins, index_t index) {
  const auto place = image.locate(index, image.line_length);
  const index_t channel = place.plane + place.along % image.period;
  const bin_t bin = channel < image.channel_count ? bins(place.line[place.along]) : ~bin_t{0};
  return bin < static_cast<bin_t>(image.bins_per_channel) ? channel * image.bins_per_channel + bin : ~bin_t{0};
}

// An aligned word of a line. Its samples from `begin` up to `end` are in the line.
template <class T>
struct image_word {
  packed<T, image_samples<T>::per_word> samples;
  index_t plane = 0;
  index_t along = 0; // of its first sample in the line; negative if that is before the start
  int begin = 0;
  int end = 0;
};

// Calls visit(word) for each word of a block's share, from all its threads together. Some words are empty.
template <int Threads, class T, class Visit>
__device__ void for_each_word(const image_samples<T>& image, share part, Visit visit) {
  constexpr int per_word = image_samples<T>::per_word;
  constexpr int in_flight = elements_in(64, per_word * size_of<T>);
  using layout = tile_layout<1, per_word, 1>;
  const index_t words = image.line_count() * image.words_per_line;
  const index_t stride = index_t{part.count} * Threads;

  for (index_t first = index_t{part.index} * Threads; first < words; first += in_flight * stride) {
    image_word<T> loaded[in_flight];
#pragma unroll
    for (int i = 0; i < in_flight; ++i) {
      if (const index_t index = first + i * stride + thread_index(); index < words) {
        const auto place = image.locate(index, image.words_per_line);
        image_word<T>& word = loaded[i];
        word.plane = place.plane;
        word.along = place.along * per_word -
                     static_cast<int>(reinterpret_cast<std::uintptr_t>(place.line) / sizeof(T) % per_word);
        word.begin = static_cast<int>(max_of<index_t>(-word.along, 0));
        word.end = static_cast<int>(min_of<index_t>(image.line_length - word.along, per_word));
        if (word.end - word.begin == per_word) {
          word.samples = load_tile<layout>(place.line + word.along, 0, whole_tile{});
        } else {
#pragma unroll
          for (int k = 0; k < per_word; ++k) {
            if (k >= word.begin && k < word.end) {
              word.samples.set(k, place.line[word.along + k]);
            }
          }
        }
      }
    }
#pragma unroll
    for (int i = 0; i < in_flight; ++i) {
      if (first + i * stride < words) {
        visit(loaded[i]);
      }
    }
  }
}

template <int Threads, class T, class Sum, class Bins, class Visit>
__device__ void for_each_bin(const image_job<T, Sum>& job, Bins& bins, share part, Visit visit) {
  constexpr int per_word = image_samples<T>::per_word;
  using bin_type = narrowest_bin_t<Bins, T>;
  const image_samples<T>& image = job.samples;
  const auto period = static_cast<bin_type>(image.period);
  const auto channels = static_cast<bin_type>(image.channel_count);
  const auto bins_each = static_cast<bin_type>(image.bins_per_channel);

  for_each_word<Threads>(image, part, [&](const image_word<T>& word) {
    auto phase = static_cast<bin_type>((word.along + per_word * image.period) % image.period);
#pragma unroll
    for (int k = 0; k < per_word; ++k) {
      const bin_type channel = static_cast<bin_type>(word.plane) + phase;
      const bool is_sample = k >= word.begin && k < word.end && channel < channels;
      const bin_type bin = is_sample ? static_cast<bin_type>(bins(word.samples.get(k))) : ~bin_type{0};
      visit(bin < bins_each ? channel * bins_each + bin : ~bin_type{0}, 1U);
      phase = phase + 1 < period ? phase + 1 : 0;
    }
  });
}

} // namespace gpuprim::detail
