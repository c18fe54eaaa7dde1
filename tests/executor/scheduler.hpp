// Runs a kernel's threads as fibers on the CPU, in an order that a seed makes as awkward as CUDA allows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include <vector_types.h>

// Those of the fiber that is running.
extern uint3 threadIdx;
extern uint3 blockIdx;
extern dim3 blockDim;
extern dim3 gridDim;

namespace gpuprim::detail {
extern thread_local unsigned char (*executor_shared_memory)[];
} // namespace gpuprim::detail

namespace executor {

inline constexpr unsigned char poison = 0xcd;

void run_grid(unsigned blocks, unsigned threads, std::size_t shared_bytes, const std::function<void()>& kernel);

// The calls below are made by a fiber, and suspend it.

enum class collective : std::uint8_t { shuffle, ballot, match };

std::uint64_t join_warp(collective kind, unsigned mask, std::uint64_t value, int source_lane = 0);
int join_block(const char* file, int line, bool vote = false); // gives the number of votes
void sleep();

} // namespace executor
