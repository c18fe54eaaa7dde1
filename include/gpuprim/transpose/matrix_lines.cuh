// How a block turns small matrices in shared memory (batches.cuh). A line is one part of each element across a matrix's
// short side. Neighbouring threads take neighbouring lines, and walk along them. All lengths count parts.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/divisor.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/transpose/words.cuh>

#include <utility>

namespace gpuprim::detail {

template <class Element, int Threads>
class matrix_lines {
  using part = part_of_t<Element>;
  static constexpr int parts = size_of<Element> / size_of<part>;

public:
  // A block has so many matrices.
  matrix_lines(int rows, int cols, int matrices)
      : matrix_parts_(rows * cols * parts), length_(min_of(rows, cols)), lines_(max_of(rows, cols) * parts),
        in_{length_ * parts, parts}, out_{parts, max_of(rows, cols) * parts},
        starts_(length_ % start_step == 0 ? power_of_two_factor(length_ / start_step, warp_size) : 1) {
    if (rows < cols) {
      std::swap(in_, out_);
    }
    // As few as keep nearly all threads busy.
    while (walkers_ < Threads / warp_size && 2 * walkers_ <= length_ &&
           matrices * max_of(rows, cols) * parts * walkers_ < 4 * Threads) {
      walkers_ *= 2;
    }
  }

  __device__ void turn(const part* before, part* after, int count) const {
    if (is_narrow && parts == 1 && length_ <= longest_walked_across && lines_.value() >= 2 * Threads) {
      walk_across(before, after, count);
    } else {
      walk_along(before, after, count);
    }
  }

private:
  struct strides {
    int between; // the elements that start two neighbouring lines
    int along;
  };

  static constexpr bool is_narrow =
      sizeof(part) < 4; // then instructions are the limit, and shorter loops pay for their registers
  static constexpr int start_step = elements_in(4, size_of<Element>);
  static constexpr int longest_walked_across = 4;

  int matrix_parts_;
  int length_;
  small_divisor lines_; // of a matrix
  strides in_;
  strides out_;
  int starts_;      // where lines lie an even number of banks apart, lanes start at so many places, and wrap round
  int walkers_ = 1; // for each line

  __device__ static void copy_strided(part* to, int to_stride, const part* from, int from_stride, int first, int step,
                                      int end) {
    to += first * to_stride;
    from += first * from_stride;
#pragma unroll 4
    for (int i = first; i < end; i += step, to += step * to_stride, from += step * from_stride) {
      *to = *from;
    }
  }

  __device__ void walk_along(const part* before, part* after, int count) const {
    const int line_count = count * parts / length_;
    const int threads_per_walk = Threads / walkers_;
    const int walker = thread_index() / threads_per_walk;
    for (int line = thread_index() % threads_per_walk; line < line_count; line += threads_per_walk) {
      const int matrix = lines_.divide(line);
      const int within = line - matrix * lines_.value();
      const int base = matrix * matrix_parts_ + within % parts;
      const part* const from = before + base + within / parts * in_.between;
      part* const to = after + base + within / parts * out_.between;
      if (is_narrow && starts_ == 1) {
        copy_strided(to, out_.along, from, in_.along, walker, walkers_, length_);
      } else {
        const int start = within / parts % warp_size * starts_ / warp_size * start_step;
#pragma unroll 4
        for (int step = walker; step < length_; step += walkers_) {
          const auto further = static_cast<unsigned>(start + step);
          const auto place = static_cast<int>(min_of(further, further - length_));
          to[place * out_.along] = from[place * in_.along];
        }
      }
    }
  }

  // Finding a very short line would take longer than walking it. So a thread takes the same step of many lines.
  __device__ void walk_across(const part* before, part* after, int count) const {
#pragma unroll 1
    for (int base = 0; base < count; base += matrix_parts_) {
#pragma unroll 1
      for (int step = 0; step < length_; ++step) {
        copy_strided(after + base + step * out_.along, out_.between, before + base + step * in_.along, in_.between,
                     thread_index(), Threads, lines_.value());
      }
    }
  }
};

} // namespace gpuprim::detail
