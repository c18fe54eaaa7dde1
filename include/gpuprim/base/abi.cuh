// The names of the inline namespaces that keep differently built copies of gpuprim apart.
//
// The linker keeps one copy of each template for a whole program. Two libraries that were built with other versions or
// flags must not share kernels, so kernels, and all code that launches them, live in the namespace GPUPRIM_ABI. Its
// name spells out what may differ, such as v0_2_0_per_thread_sm800900.
#pragma once

#include <gpuprim/version.cuh>

#define GPUPRIM_PASTE(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, ...)                                 \
  a##b##c##d##e##f##g##h##i##j##k##l##m##n##o##p##q##r##s##t
#define GPUPRIM_JOIN(...) GPUPRIM_PASTE(__VA_ARGS__, , , , , , , , , , , , , , , , , , , , )

// Only the version. This serves host code that .cu and .cpp files of one program share.
#define GPUPRIM_PASTE_VERSION(x, y, z) v##x##_##y##_##z
#define GPUPRIM_JOIN_VERSION(x, y, z) GPUPRIM_PASTE_VERSION(x, y, z)
#define GPUPRIM_VERSIONED GPUPRIM_JOIN_VERSION(GPUPRIM_VERSION_MAJOR, GPUPRIM_VERSION_MINOR, GPUPRIM_VERSION_PATCH)

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define GPUPRIM_ABI_STREAM _per_thread
#else
#define GPUPRIM_ABI_STREAM
#endif

#ifdef __CUDACC_DEBUG__
#define GPUPRIM_ABI_DEBUG _debug
#else
#define GPUPRIM_ABI_DEBUG
#endif

#ifdef GPUPRIM_ENABLE_NVTX
#define GPUPRIM_ABI_NVTX _nvtx
#else
#define GPUPRIM_ABI_NVTX
#endif

#define GPUPRIM_ABI_FLAGS GPUPRIM_VERSIONED, GPUPRIM_ABI_STREAM, GPUPRIM_ABI_DEBUG, GPUPRIM_ABI_NVTX

#if defined(__CUDA__) && !defined(__NVCC__)
// clang does not tell host code the architectures, so there the namespace has no name, and nothing is shared.
#define GPUPRIM_ABI
#elif defined(__CUDA_ARCH_LIST__)
#define GPUPRIM_ABI GPUPRIM_JOIN(GPUPRIM_ABI_FLAGS, _sm, __CUDA_ARCH_LIST__)
#else
#define GPUPRIM_ABI GPUPRIM_JOIN(GPUPRIM_ABI_FLAGS, _no_sm)
#endif
