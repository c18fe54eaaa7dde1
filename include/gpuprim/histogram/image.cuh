// An image as the samples of a histogram. Its channels' histograms lie end to end, so to a strategy they are one.
//
// The image is read as lines: stretches of memory, as long as its strides allow, in which the channels repeat with a
// period. A dense RGB image is one line of period 3, padded rows are a line each, and so are the rows of each plane.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/histogram/bins_access.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/runtime/strided_view.cuh>

namespace gpuprim::detail {

template <class T>
struct image_samples {
  using value_type = T;
  static constexpr bool has_words =
      std::is_trivially_copyable_v<T> && alignof(T) == sizeof(T) && sizeof(T) < widest_access;
  static constexpr int per_word = has_words ? widest_access / size_of<T> : 1;
  // More where finding a bin takes longer. Still more would slow an H100.
  static constexpr int bytes_in_flight = sizeof(T) == 1 ? 64 : 112;
  static constexpr int word_bytes = per_word * size_of<T>;
  // A line is cut into so many parts, and a thread loads a word from each.
  static constexpr int parts = elements_in(bytes_in_flight, word_bytes);

  const T* data;
  index_t channel_count;
  index_t bins_per_channel;
  axis rows; // these three lead from line to line; an axis that lies within the lines has one element here
  axis cols;
  axis planes;
  index_t line_length = 1;
  index_t period = 1;         // channels beyond channel_count, such as an unused alpha, are skipped
  index_t words_per_part = 1; // a multiple of the period, so that all parts start with the same channel

  // The image's axes are its rows, columns and channels. The order of its pixels does not matter.
  image_samples(const T* first, const axis_list<3>& image, index_t bins)
      : data(first), channel_count(image[2].extent), bins_per_channel(bins), planes(image[2]) {
    axis_list<2> pixels{image[0], image[1]};
    detail::sort_axes(pixels);
    detail::merge_axes(pixels);
    rows = pixels[0];
    cols = pixels[1];
    if (planes.stride == 1) {
      period = channel_count;
      join_line(planes);
    }
    const index_t longest_period = planes.extent > 1 ? 1 : period * per_word; // beyond it, most words hold no sample
    if (cols.stride >= period && cols.stride <= longest_period) {
      period = cols.stride;
      join_line(cols);
    }
    const bool lines_are_aligned =
        detail::is_aligned(data, per_word * sizeof(T)) && (rows.stride | cols.stride | planes.stride) % per_word == 0;
    const index_t least_words = divide_up(line_length + (lines_are_aligned ? 0 : per_word - 1), parts * per_word);
    const index_t whole_cache_lines = period * (line_bytes / widest_access);
    words_per_part = round_up(least_words, least_words > 16 * whole_cache_lines ? whole_cache_lines : period);
  }

  [[nodiscard]] __host__ __device__ index_t line_count() const { return rows.extent * cols.extent * planes.extent; }

  struct place {
    const T* line;
    index_t plane;
    index_t along;
  };

  // Finds sample or word number `index`, if each line has `per_line` of them.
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
template <class T, class Channel, class IsWhole>
struct image_word {
  packed<T, image_samples<T>::per_word> samples;
  Channel plane;
  Channel phase; // the place of its first sample in the period
  int begin;
  int end;

  [[nodiscard]] __device__ bool has(int sample) const { return IsWhole{} || (sample >= begin && sample < end); }
};

// The word that starts `along` samples into a line, which may be before its start or after its end.
template <class Word, class T>
__device__ Word load_image_word(const T* line, index_t along, index_t line_length, bool known_whole) {
  constexpr int per_word = image_samples<T>::per_word;
  Word word{};
  word.begin = static_cast<int>(max_of<index_t>(-along, 0));
  word.end = static_cast<int>(max_of<index_t>(min_of<index_t>(line_length - along, per_word), 0));
  if (known_whole || word.end - word.begin == per_word) {
    using known = std::conditional_t<image_samples<T>::has_words, aligned_tile, whole_tile>;
    word.samples = detail::load_tile<tile_layout<1, per_word, 1>>(line + along, 0, known{});
  } else {
#pragma unroll
    for (int k = 0; k < per_word; ++k) {
      if (word.has(k)) {
        word.samples.set(k, line[along + k]);
      }
    }
  }
  return word;
}

// Calls visit(word) for each word of a block's share, from all lanes of a warp together. Some words are empty.
template <int Threads, class Channel, class T, class Visit>
__device__ void for_each_image_word(const image_samples<T>& image, share part, Visit visit) {
  constexpr int per_word = image_samples<T>::per_word;
  constexpr int parts = image_samples<T>::parts;
  const index_t places = image.line_count() * image.words_per_part;
  const index_t each = round_up(divide_up(places, part.count), index_t{warp_size});
  const index_t end = min_of((part.index + 1) * each, places);
  const index_t part_length = image.words_per_part * per_word;

  for (index_t index = part.index * each + thread_index(); index - lane_index() < end; index += Threads) {
    const auto place = image.locate(min_of(index, end - 1), image.words_per_part);
    const index_t length = index < end ? image.line_length : -per_word;
    const index_t along =
        place.along * per_word - static_cast<int>(reinterpret_cast<std::uintptr_t>(place.line) / sizeof(T) % per_word);
    const bool is_inside = along >= 0 && along + (parts - 1) * part_length + per_word <= length;

    detail::with_constant(__all_sync(whole_warp, is_inside ? 1 : 0), [&](auto all_whole) {
      using word = image_word<T, Channel, decltype(all_whole)>;
      word loaded[parts];
#pragma unroll
      for (int i = 0; i < parts; ++i) {
        loaded[i] = detail::load_image_word<word>(place.line, along + i * part_length, length, all_whole);
      }
      const auto phase = static_cast<Channel>((along + per_word * image.period) % image.period);
#pragma unroll
      for (word& next : loaded) {
        next.plane = static_cast<Channel>(place.plane);
        next.phase = phase;
        if (all_whole || __any_sync(whole_warp, next.begin < next.end ? 1 : 0)) {
          visit(next);
        }
      }
    });
  }
}

template <class Block, class T, class Sum, class Bins, class Visit>
__device__ void for_each_bin(const image_job<T, Sum>& job, Bins& bins, share part, Visit visit) {
  using bin_type = decltype(narrowest_bin<Bins, T>());
  const image_samples<T>& image = job.samples;
  const auto period = static_cast<bin_type>(image.period);
  const auto channels = static_cast<bin_type>(image.channel_count);
  const auto bins_each = static_cast<bin_type>(image.bins_per_channel);
  const T stand_in = image.data[0]; // replaces padding, so that bins see only real samples without a branch

  detail::for_each_image_word<Block::threads, bin_type>(image, part, [&](const auto& word) {
    bin_type phase = word.phase;
#pragma unroll
    for (int k = 0; k < image_samples<T>::per_word; ++k) {
      const bin_type channel = word.plane + phase;
      const bool is_sample = word.has(k) && channel < channels;
      const auto bin = static_cast<bin_type>(bins(is_sample ? word.samples.get(k) : stand_in));
      visit(is_sample && bin < bins_each ? channel * bins_each + bin : ~bin_type{0}, 1U);
      phase = phase + 1 < period ? phase + 1 : 0;
    }
  });
}

} // namespace gpuprim::detail
