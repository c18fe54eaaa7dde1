#include "scheduler.hpp"

#include "../support/seed.hpp"
#include "fiber_stacks.hpp"
#include "static_shared.hpp"

#include <boost/context/fiber.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <numeric>
#include <random>
#include <string>
#include <vector>

uint3 threadIdx;
uint3 blockIdx;
dim3 blockDim; // NOLINT(bugprone-throwing-static-initialization): it cannot throw
dim3 gridDim;  // NOLINT(bugprone-throwing-static-initialization)
thread_local unsigned char (*gpuprim::detail::executor_shared_memory)[];

namespace executor {
namespace {

using boost::context::fiber;

constexpr unsigned warp_size = 32;
constexpr std::uint64_t poison_word = 0x0101010101010101U * poison;

enum class state : std::uint8_t { ready, asleep, at_collective, at_barrier, finished };

struct thread {
  fiber context; // the thread's while it is suspended, the scheduler's while it runs
  state now = state::ready;

  collective kind = collective::shuffle;
  unsigned mask = 0;
  unsigned source_lane = 0;
  std::uint64_t value = 0;
  std::uint64_t result = 0;

  const char* barrier_file = nullptr;
  int barrier_line = 0;
  int barrier_votes = 0; // its own on arrival, and the whole block's on release
};

thread* running = nullptr;

void suspend(state until) {
  thread& self = *running;
  self.now = until;
  self.context = std::move(self.context).resume();
}

[[noreturn]] void report(const std::string& problem) {
  static_cast<void>(
      std::fprintf(stderr, "executor: %s\nRepeat with GPUPRIM_SEED=%u\n", problem.c_str(), test::base_seed()));
  std::_Exit(EXIT_FAILURE);
}

// Exactly as large as the launch asked, so that AddressSanitizer sees an overrun.
struct shared_memory {
  static constexpr std::align_val_t alignment{128};
  unsigned char* bytes;

  explicit shared_memory(std::size_t size) : bytes(static_cast<unsigned char*>(operator new(size, alignment))) {
    std::fill_n(bytes, size, poison);
  }
  shared_memory(const shared_memory&) = delete;
  shared_memory& operator=(const shared_memory&) = delete;
  ~shared_memory() { operator delete(bytes, alignment); }
};

class block {
public:
  block(unsigned index, std::size_t shared_bytes, const std::function<void()>& kernel)
      : index_(index), threads_(blockDim.x), dynamic_(shared_bytes), kernel_(kernel) {}

  [[nodiscard]] bool finished() const { return finished_count_ == threads_.size(); }

  // Runs one warp as far as it can go alone, which is what exposes a missing barrier. False if it ends up polling.
  bool step(std::mt19937& random) {
    const static_shared::in_use statics(statics_);
    gpuprim::detail::executor_shared_memory = reinterpret_cast<unsigned char (*)[]>(dynamic_.bytes);
    blockIdx = {index_, 0, 0};

    const unsigned first = pick_warp(random) * warp_size;
    const unsigned lanes = std::min(warp_size, blockDim.x - first);
    const unsigned lane_order = random() % warp_size;
    bool slept = false;
    do {
      for (unsigned turn = 0; turn < warp_size; ++turn) {
        const unsigned lane = turn ^ lane_order;
        if (lane < lanes && can_run(threads_[first + lane])) {
          resume(first + lane);
          slept |= threads_[first + lane].now == state::asleep;
        }
      }
    } while (complete_collectives(&threads_[first], lanes) && !slept);
    release_barrier();
    return !slept;
  }

private:
  static bool can_run(const thread& candidate) {
    return candidate.now == state::ready || candidate.now == state::asleep;
  }

  [[nodiscard]] unsigned pick_warp(std::mt19937& random) const {
    const unsigned start = random() % blockDim.x / warp_size * warp_size;
    for (unsigned i = 0; i < blockDim.x; ++i) {
      if (const unsigned rank = (start + i) % blockDim.x; can_run(threads_[rank])) {
        return rank / warp_size;
      }
    }
    report("a barrier diverges in block " + std::to_string(index_) + ": its threads wait for others that never come");
  }

  void resume(unsigned rank) {
    thread& self = threads_[rank];
    if (!self.context) {
      self.context = fiber(std::allocator_arg, fiber_stacks{}, [this, &self](fiber&& scheduler) {
        self.context = std::move(scheduler);
        kernel_();
        self.now = state::finished;
        return std::move(self.context);
      });
    }
    running = &self;
    threadIdx = {rank, 0, 0};
    self.context = std::move(self.context).resume();
    finished_count_ += self.now == state::finished ? 1 : 0;
    at_barrier_count_ += self.now == state::at_barrier ? 1 : 0;
  }

  static std::uint64_t result_for(const thread& self, const thread* warp, unsigned members) {
    if (self.kind == collective::shuffle) {
      return (members >> self.source_lane & 1U) != 0 ? warp[self.source_lane].value : poison_word;
    }
    unsigned lanes = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      if ((members >> lane & 1U) != 0 && warp[lane].value == (self.kind == collective::match ? self.value : 1)) {
        lanes |= 1U << lane;
      }
    }
    return lanes;
  }

  // A collective is complete when every lane of its mask has joined it or has finished.
  static bool complete_collectives(thread* warp, unsigned lanes) {
    bool completed = false;
    for (unsigned leader = 0; leader < lanes; ++leader) {
      if (warp[leader].now != state::at_collective) {
        continue;
      }
      const unsigned mask = warp[leader].mask;
      unsigned members = 0;
      bool all_there = true;
      for (unsigned lane = 0; lane < lanes; ++lane) {
        if ((mask >> lane & 1U) != 0 && warp[lane].now != state::finished) {
          members |= 1U << lane;
          all_there &=
              warp[lane].now == state::at_collective && warp[lane].mask == mask && warp[lane].kind == warp[leader].kind;
        }
      }
      for (unsigned lane = 0; all_there && lane < lanes; ++lane) {
        if ((members >> lane & 1U) != 0) {
          warp[lane].result = result_for(warp[lane], warp, members);
          warp[lane].now = state::ready;
          completed = true;
        }
      }
    }
    return completed;
  }

  void release_barrier() {
    if (at_barrier_count_ < threads_.size()) {
      return;
    }
    const auto place = [](const thread& waiter) {
      return waiter.barrier_file + (":" + std::to_string(waiter.barrier_line));
    };
    int votes = 0;
    for (const thread& waiter : threads_) {
      votes += waiter.barrier_votes;
    }
    for (thread& waiter : threads_) {
      waiter.barrier_votes = votes;
      if (waiter.barrier_line != threads_[0].barrier_line) {
        report("a barrier diverges: threads wait at " + place(threads_[0]) + " and at " + place(waiter));
      }
      waiter.now = state::ready;
    }
    at_barrier_count_ = 0;
  }

  unsigned index_;
  std::vector<thread> threads_;
  std::size_t finished_count_ = 0;
  std::size_t at_barrier_count_ = 0;
  shared_memory dynamic_;
  static_shared statics_;
  const std::function<void()>& kernel_;
};

std::vector<unsigned> starting_order(unsigned blocks, std::mt19937& random) {
  std::vector<unsigned> order(blocks);
  std::iota(order.begin(), order.end(), 0U);
  if (const unsigned choice = random() % 3; choice == 0) {
    std::reverse(order.begin(), order.end());
  } else if (choice == 1) {
    std::shuffle(order.begin(), order.end(), random);
  }
  return order;
}

} // namespace

void run_grid(unsigned blocks, unsigned threads, std::size_t shared_bytes, const std::function<void()>& kernel) {
  constexpr unsigned most_resident = 6;
  constexpr int polls_before_a_stalled_block_goes_on = 20;
  constexpr int polls_before_giving_up = 5000;

  static std::mutex one_kernel_at_a_time;
  const std::scoped_lock lock(one_kernel_at_a_time);
  static std::mt19937 random(test::base_seed());
  gridDim = dim3(blocks);
  blockDim = dim3(threads);

  std::vector<unsigned> waiting = starting_order(blocks, random);
  std::vector<std::unique_ptr<block>> resident;
  const std::size_t capacity = 1 + random() % most_resident;
  const block* stalled = nullptr;
  int fruitless_polls = 0;

  while (!waiting.empty() || !resident.empty()) {
    while (!waiting.empty() && resident.size() < capacity) {
      resident.push_back(std::make_unique<block>(waiting.back(), shared_bytes, kernel));
      waiting.pop_back();
    }
    const auto chosen = resident.begin() + static_cast<std::ptrdiff_t>(random() % resident.size());
    if (chosen->get() == stalled) {
      if (resident.size() > 1 && fruitless_polls < polls_before_a_stalled_block_goes_on) {
        continue;
      }
      stalled = nullptr;
    }

    fruitless_polls = (*chosen)->step(random) ? 0 : fruitless_polls + 1;
    if (fruitless_polls > polls_before_giving_up) {
      report("no block can move: " + std::to_string(resident.size()) + " are waiting, and " +
             std::to_string(waiting.size()) + " cannot start");
    }
    if ((*chosen)->finished()) {
      resident.erase(chosen);
    } else if (stalled == nullptr && fruitless_polls == 0 && random() % 32 == 0) {
      stalled = chosen->get();
    }
  }
}

std::uint64_t join_warp(collective kind, unsigned mask, std::uint64_t value, int source_lane) {
  thread& self = *running;
  if ((mask >> threadIdx.x % warp_size & 1U) == 0) {
    report("a lane is missing from its own mask");
  }
  self.kind = kind;
  self.mask = mask;
  self.value = value;
  self.source_lane = static_cast<unsigned>(source_lane) % warp_size;
  suspend(state::at_collective);
  return self.result;
}

int join_block(const char* file, int line, bool vote) {
  running->barrier_votes = vote ? 1 : 0;
  running->barrier_file = file;
  running->barrier_line = line;
  suspend(state::at_barrier);
  return running->barrier_votes;
}

void sleep() { suspend(state::asleep); }

} // namespace executor
