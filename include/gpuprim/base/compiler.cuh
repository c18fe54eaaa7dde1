// Checks the compiler. Every public header that has kernels skips its contents unless this one defines
// GPUPRIM_COMPILER_SUITS, so that an unsuitable compiler gives one error that says why, and not hundreds.
#pragma once

#ifdef __CUDACC_RTC__
#error "gpuprim launches kernels from the host, so NVRTC cannot compile it: use nvcc or clang"
#elif !defined(__linux__)
#error "gpuprim runs on Linux only"
#elif !defined(__CUDACC__) && !defined(GPUPRIM_ON_EXECUTOR)
#error "this gpuprim header has kernels, so it needs a CUDA compiler: include it from a .cu file, or use nvcc -x cu"
#elif __cplusplus < 201703L
#error "gpuprim needs C++17 or later: compile with -std=c++17"
#else
#define GPUPRIM_COMPILER_SUITS
#endif
