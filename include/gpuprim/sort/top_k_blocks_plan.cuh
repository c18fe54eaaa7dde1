// Whether a block for each segment suits a top_k (top_k_by_blocks.cuh), and with which chunks and threads.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/sort/block_least.cuh>
#include <gpuprim/sort/chunk_firsts.cuh>
#include <gpuprim/sort/intervals.cuh>

#include <optional>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct top_k_blocks_tuning {
  static constexpr int longest_without_chunks = 16 * 1024;
  static constexpr int most_entries = 128 * 1024; // of a block; with more, the whole card sorts them sooner
  // One range can be searched by digits, which is then faster.
  static constexpr int most_entries_of_one_range = 80 * 1024;
  static constexpr int most_k_of_one_range = 170;
  // If offsets give one segment everything, chunks of this size leave its block little enough.
  static constexpr int safe_chunk_bits = 7;

  // Few segments get large blocks, which end soon. Many get small ones, which do less in all.
  static constexpr int few_segments_per_multiprocessor = 2;
  static constexpr int entries_per_thread_of_few = 8;
  static constexpr int entries_per_thread_of_many = 64;

  // Many segments must be long enough to pay for the pairs of groups that a block compares, and to beat the rounds.
  static constexpr int pairs_per_key = 64;
  static constexpr int pairs_per_key_in_chunks = 8;
  static constexpr int longest_in_rounds = 1024;
  static constexpr int most_steps_in_rounds = 6 * 1024; // the length, times two more than k
};

struct top_k_blocks_plan {
  int chunk_bits; // zero for no chunks
  int group_bits;
  int threads;
};

// Balances the chunks of a segment against the keys in the chosen ones.
inline int chunk_bits_for_blocks(index_t mean, index_t longest, index_t k) {
  using tuning = top_k_blocks_tuning;
  if (mean <= tuning::longest_without_chunks && longest <= tuning::most_entries) {
    return 0;
  }
  const int safe = min_of(detail::log2_rounded_up(divide_up(longest, tuning::most_entries)), tuning::safe_chunk_bits);
  return max_of(max_of(detail::log2_rounded_up(mean / (k + 2)) / 2, safe), least_chunk_bits);
}

inline bool suits_many_segments(const top_k_blocks_plan& plan, index_t mean, index_t k, int words_in_key) {
  using tuning = top_k_blocks_tuning;
  const index_t group_words = index_t{words_in_key} << plan.group_bits;
  const int added_threads = plan.threads - (1 << plan.group_bits);
  return group_words * group_words <=
             mean * (plan.chunk_bits > 0 ? tuning::pairs_per_key_in_chunks : tuning::pairs_per_key) &&
         added_threads * tuning::entries_per_thread_of_many <= 2 * mean &&
         (mean > tuning::longest_in_rounds || mean * (k + 2) >= tuning::most_steps_in_rounds);
}

// Gives no plan if k is large, or the segments are many and short, or one may be too long for a block.
template <class Bounds>
std::optional<top_k_blocks_plan> plan_top_k_blocks(const gpu_call& call, const Bounds& segments, index_t k,
                                                   int words_in_key) {
  using tuning = top_k_blocks_tuning;
  constexpr bool is_one_range = std::is_same_v<Bounds, whole_range>;
  constexpr int most_k = min_of(least_tuning::most_k, is_one_range ? tuning::most_k_of_one_range : INT32_MAX);
  constexpr int most_entries = is_one_range ? tuning::most_entries_of_one_range : tuning::most_entries;
  const index_t mean = segments.size / segments.count;
  const index_t longest = min_of(detail::longest_of(segments), segments.size);
  if (k > most_k || longest > index_t{1} << 31) { // places have 32 bits
    return std::nullopt;
  }
  const int chunk_bits = detail::chunk_bits_for_blocks(mean, longest, k);
  const index_t candidates = chunk_bits > 0 ? (k + 2) << chunk_bits : 0;
  if (candidates > mean / 4 || candidates + (mean >> chunk_bits) > most_entries) {
    return std::nullopt;
  }

  const bool are_few = segments.count <= call.multiprocessors() * tuning::few_segments_per_multiprocessor;
  const index_t wanted = divide_up(max_of(longest >> chunk_bits, candidates),
                                   are_few ? tuning::entries_per_thread_of_few : tuning::entries_per_thread_of_many);
  const int group_bits = least_tuning::group_bits(static_cast<int>(k));
  const int thread_bits = detail::log2_rounded_up(min_of<index_t>(wanted, least_tuning::most_threads));
  const top_k_blocks_plan plan{chunk_bits, group_bits, 1 << max_of(thread_bits, group_bits)};
  return are_few || detail::suits_many_segments(plan, mean, k, words_in_key) ? std::optional(plan) : std::nullopt;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
