// What the policies are built from, for your own kernels. Blocks may have any size and up to three dimensions; a
// thread's rank is CUDA's, with x changing fastest.
#pragma once

#include <gpuprim/base/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/parts/atomics.cuh>
#include <gpuprim/parts/block_histogram.cuh>
#include <gpuprim/parts/collectives.cuh>
#include <gpuprim/parts/timer.cuh>

#endif
