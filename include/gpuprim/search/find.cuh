// The first element that matches, without reading much beyond it.
//
//   any policy   its own reduce takes the least matching index in a stretch, and each stretch is longer than all before
//   tuned        one kernel, whose blocks take tiles in turns, and stop after the turn in which any of them finds one
//   host         one loop
//
// Each run_find starts at `done`, writes the index or else size.most(), and gives how far it has looked.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/block.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/iterators/zip_view.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/reduce.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/predicates.cuh>
#include <gpuprim/single_pass/status_scratch.cuh>
#include <gpuprim/single_pass/tile_status.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct find_tuning {
  static constexpr int threads = detail::large_block(512);
  static constexpr int bytes_per_thread = 64;
  static constexpr int resident_blocks = 2; // on any card, or some tiles would be looked at only after all the others
  static constexpr index_t first_stretch = index_t{1} << 20; // of the other policies
};

using least_index = combiner<index_t, standard_operator<operation::minimum>, true>;

// A predicate on one input, or on two.
template <class Predicate, class In1, class In2>
struct match_test {
  static constexpr bool has_second = !std::is_same_v<In2, absent>;
  static constexpr bool reads_arrays = std::is_pointer_v<In1> && (std::is_pointer_v<In2> || !has_second);
  static constexpr int bytes =
      max_of(size_of<value_t<In1>>, size_of<value_t<std::conditional_t<has_second, In2, In1>>>);
  static constexpr int run = reads_arrays ? elements_in(widest_access, bytes) : 1;
  using layout =
      tile_layout<find_tuning::threads, run, min_of(elements_in(find_tuning::bytes_per_thread, run* bytes), 16)>;

  Predicate accepts;
  In1 first;
  In2 second;
  index_t none;

  // The index itself if it matches.
  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ index_t operator()(index_t i) const {
    if constexpr (has_second) {
      return accepts.at(i, first, second) ? i : none;
    } else {
      return accepts.at(i, first) ? i : none;
    }
  }

  // The first of this thread's runs in a whole tile that has a match, or else their count.
  [[nodiscard]] __device__ int first_matching_run(index_t start) const {
    const auto first_of_loaded = [&]([[maybe_unused]] const auto&... loaded) {
      int found = layout::runs;
#pragma unroll
      for (int number = layout::runs - 1; number >= 0; --number) {
        bool any = false;
#pragma unroll
        for (int item = number * run; item < (number + 1) * run; ++item) {
          if constexpr (reads_arrays) {
            any |= accepts(loaded.get(item)...);
          } else {
            any |= (*this)(start + layout::position(thread_index(), item)) != none;
          }
        }
        found = any ? number : found;
      }
      return found;
    };
    const auto load_from = [&](auto in) { return detail::load_tile<layout>(in + start, thread_index(), whole_tile{}); };
    if constexpr (!reads_arrays) {
      return first_of_loaded();
    } else if constexpr (has_second) {
      return first_of_loaded(load_from(first), load_from(second));
    } else {
      return first_of_loaded(load_from(first));
    }
  }
};

template <class Strategy, class Test>
index_t run_find(Strategy strategy, gpu_call& call, const Test& test, const device_size& size, index_t done,
                 index_t* out) {
  const index_t end = min_of(size.most(), max_of(4 * done, +find_tuning::first_stretch));
  detail::run_reduce(strategy, call, detail::source_of<index_t>(detail::computed_by<index_t>(test) + done),
                     size.at_most(end).after(done), out, test.none, least_index{});
  return end;
}

template <class Test>
index_t run_find(host_strategy /*strategy*/, host_call& /*call*/, const Test& test, const device_size& size,
                 index_t done, index_t* out) {
  for (const index_t end = size.now(); done < end && *out == test.none; ++done) {
    *out = test(done);
  }
  return size.most();
}

using finding_block = block_group<index_t, find_tuning::threads>;

struct find_storage {
  finding_block::storage warp_results;
  int ticket;
};

template <class Test>
__global__ void __launch_bounds__(find_tuning::threads, detail::resident_blocks_of<find_tuning>())
    find_kernel(Test test, device_size size, status_memory memory, index_t* out) {
  using layout = typename Test::layout;
  constexpr int tile_size = layout::size;
  auto& shared = shared_storage<find_storage>();
  const tile_status_array<unsigned> found_in_turn{memory}; // one status, which any block may write
  const tile_status_array<index_t> results{memory.after(sector_bytes)};
  const index_t end = size.now();

  // Pass over the whole tiles that have no match.
  index_t start = index_t{block_index()} * tile_size;
  int matching_run = layout::runs;
  for (unsigned turn = 0; start + tile_size <= end; start += index_t{block_count()} * tile_size, ++turn) {
    const auto other =
        thread_index() == 0 && turn > 0 ? found_in_turn.read(0) : tile_status<unsigned>{tile_state::not_ready, 0};
    matching_run = test.first_matching_run(start);
    const bool matches = matching_run < layout::runs;
    if (__syncthreads_count(matches || (other.state != tile_state::not_ready && other.value < turn) ? 1 : 0) > 0) {
      if (thread_index() == 0 && block_count() > 1 && other.state == tile_state::not_ready) {
        found_in_turn.publish(0, tile_state::aggregate, turn);
      }
      break;
    }
  }

  // Look closely at the run that has one, or else at a last, short tile.
  const bool is_short = start + tile_size > end;
  const index_t first =
      start + (is_short ? thread_index() : layout::position(thread_index(), matching_run * layout::run));
  const index_t last = is_short ? end : first + (matching_run < layout::runs ? layout::run : 0);
  index_t least = test.none;
#pragma unroll 8
  for (index_t i = first; i < last; i += is_short ? find_tuning::threads : 1) {
    least = min_of(least, test(i));
  }
  const finding_block block{shared.warp_results};
  least = block.reduce(least, find_tuning::threads, least_index{});

  // The last block to get here collects the results.
  const int ticket = detail::take_tile(memory, shared.ticket, block_count(), [](int /*probable*/) {});
  if (block_count() > 1) {
    if (thread_index() == 0) {
      results.publish(ticket, tile_state::aggregate, least);
    }
    if (ticket < block_count() - 1) {
      return;
    }
    least = results.collect(block, 0, block_count(), least_index{});
  }
  if (thread_index() == 0) {
    *out = least;
  }
}

template <class Config, class Test>
index_t run_find(tuned_strategy<Config> /*strategy*/, gpu_call& call, const Test& test, const device_size& size,
                 index_t /*done*/, index_t* out) {
  const index_t blocks = min_of<index_t>(divide_up(size.most(), Test::layout::size),
                                         call.multiprocessors() * find_tuning::resident_blocks);
  const status_scratch statuses(call, blocks > 1 ? sector_bytes + blocks * tile_status_array<index_t>::bytes_each : 0);
  detail::launch(call, find_kernel<Test>, {blocks, find_tuning::threads, sizeof(find_storage)}, test, size,
                 statuses.get(), out);
  return size.most();
}

// A zip iterator stays as it is, so that the predicate gets its references.
template <class Policy, class In>
auto tested_input(In in) {
  if constexpr (is_zip_v<In>) {
    return in;
  } else {
    return detail::carried_input<is_host_policy_v<Policy>>(in);
  }
}

// Gives size.most() if there is none.
template <class Policy, class Predicate, class In1, class In2 = absent>
index_t first_match(const Policy& policy, const device_size& size, Predicate predicate, In1 first1, In2 first2 = {}) {
  const region input1 = detail::region_of(std::is_same_v<In2, absent> ? "first" : "first1", first1, size);
  const region input2 = detail::region_of("first2", first2, size);
  auto accepts = detail::checked_predicate<Policy>(predicate);
  auto in1 = detail::tested_input<Policy>(first1);
  auto in2 = detail::tested_input<Policy>(first2);
  const match_test<decltype(accepts), decltype(in1), decltype(in2)> test{accepts, in1, in2, size.most()};
  index_t found = size.most();
  for (index_t done = 0; done < size.most() && found == size.most();) {
    detail::execute_for_value(policy, {input1, input2}, found, [&](auto strategy, auto& call, index_t* cell) {
      done = detail::run_find(detail::reducer_of(strategy), call, test, size, done, cell);
    });
  }
  return found;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
