// Entering gpuprim's policies and its peers for a problem. Peers get their best case: no waiting that they can avoid,
// and scratch that was allocated before the timing.
#pragma once

#include "../problem.hpp"

#include <gpuprim/policy.cuh>

#include <thrust/execution_policy.h>
#include <thrust/system/cuda/execution_policy.h>

#include <cstring>
#include <map>

namespace bench {

// Calls run(policy, operands).
template <class Run>
void add_policies(problem& task, Run run) {
  if (has_gpu()) {
    for (const gpuprim::any_policy& policy : gpuprim::gpu_policies()) {
      task.contenders.push_back(
          {policy.name(), false, side::gpu, [=](const operands& at) { run(policy.on(nullptr), at); }});
    }
  }
  task.contenders.push_back(
      {gpuprim::host.name(), false, side::host, [=](const operands& at) { run(gpuprim::host, at); }});
}

// For the contenders from `first` on, which leave their result in `returned`.
template <class Result>
void publish_from(problem& task, std::size_t first, const std::shared_ptr<Result>& returned, int64_t offset = 0) {
  for (std::size_t i = first; i < task.contenders.size(); ++i) {
    task.contenders[i].publish = [=, on_gpu = task.contenders[i].where == side::gpu](const operands& at) {
      if (on_gpu) {
        check_cuda(cudaMemcpy(at.result<char>() + offset, returned.get(), sizeof(Result), cudaMemcpyHostToDevice));
      } else {
        std::memcpy(at.result<char>() + offset, returned.get(), sizeof(Result));
      }
    };
  }
}

// Gives a repeated call the blocks that it got the first time.
class reusing_allocator {
public:
  using value_type = char;

  char* allocate(std::ptrdiff_t bytes) {
    auto found = unused_.find(bytes);
    if (found == unused_.end()) {
      found = unused_.emplace(bytes, memory(bytes));
    }
    char* const block = found->second.data<char>();
    in_use_.emplace(block, found->second);
    unused_.erase(found);
    return block;
  }

  void deallocate(char* block, std::size_t /*bytes*/) {
    const auto found = in_use_.find(block);
    unused_.emplace(found->second.bytes(), found->second);
    in_use_.erase(found);
  }

private:
  std::multimap<std::ptrdiff_t, memory> unused_;
  std::map<char*, memory> in_use_;
};

// Calls run(Thrust's policy, operands).
template <class Run>
void add_thrust(problem& task, Run run) {
  if (has_gpu()) {
    const auto allocator = std::make_shared<reusing_allocator>();
    task.contenders.push_back(
        {"Thrust", true, side::gpu, [=](const operands& at) { run(thrust::cuda::par_nosync(*allocator), at); }});
  } else {
    task.contenders.push_back({"Thrust", true, side::host, [=](const operands& at) { run(thrust::seq, at); }});
  }
}

// CUB is timed with 32-bit sizes, at which it is fastest. Beyond them Thrust stands for it.
inline bool suits_cub(const workload& work) { return has_gpu() && work.size <= INT32_MAX; }

// Calls run(scratch, scratch bytes, operands), once with null scratch to learn how much it needs.
template <class Run>
contender cub_contender(Run run, const char* name = "CUB") {
  const auto scratch = std::make_shared<memory>();
  return {name, true, side::gpu, [=](const operands& at) {
            auto bytes = static_cast<std::size_t>(scratch->bytes());
            if (scratch->data() == nullptr) {
              check_cuda(run(nullptr, bytes, at));
              *scratch = memory(static_cast<int64_t>(bytes));
            }
            check_cuda(run(scratch->data(), bytes, at));
          }};
}

// For a peer that does not promise a right answer on every input. Gives whether it was added.
inline bool add_if_right(problem& task, const contender& entrant) {
  try {
    task.out.poison();
    if (task.restore) {
      task.restore(task.out);
    }
    entrant.run(task.addresses());
  } catch (const gpuprim::error& /*refusal*/) {
    return false;
  }
  const bool is_right = task.is_right(entrant.where);
  if (is_right) {
    task.contenders.push_back(entrant);
  }
  return is_right;
}

// CUB keeps a copy of the bins for each block, and overflows its own indices once those pass 2^31 counters.
inline constexpr int64_t most_cub_bins = int64_t{1} << 20;

} // namespace bench
