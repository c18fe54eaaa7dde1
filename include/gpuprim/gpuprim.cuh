// All of gpuprim that needs only CUDA. The header of a single algorithm compiles faster.
#pragma once

#include <gpuprim/base/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/axes.cuh>
#include <gpuprim/by_key.cuh>
#include <gpuprim/compare.cuh>
#include <gpuprim/custom_policy.cuh>
#include <gpuprim/elementwise.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/histogram.cuh>
#include <gpuprim/merge.cuh>
#include <gpuprim/operators.cuh>
#include <gpuprim/parts.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/reduce.cuh>
#include <gpuprim/scan.cuh>
#include <gpuprim/search.cuh>
#include <gpuprim/segmented.cuh>
#include <gpuprim/select.cuh>
#include <gpuprim/sort.cuh>
#include <gpuprim/traits.cuh>
#include <gpuprim/transform.cuh>
#include <gpuprim/transpose.cuh>
#include <gpuprim/up_to.cuh>
#include <gpuprim/version.cuh>

#endif
