// The macros of Qt, X11, windows.h and other well-known headers, before all of gpuprim.
#define THRUST_CUB_WRAPPED_NAMESPACE wrapped
#include <cuda/std/utility>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/system/cuda/detail/util.h>

#include <bits/stdc++.h> // NOLINT(modernize-deprecated-headers): they would break some of these too

#ifdef WITH_NCCL
#include <nccl.h>
#endif

// NOLINTBEGIN(bugprone-macro-parentheses)
#define slots "a user's macro"
#define signals "a user's macro"
#define emit "a user's macro"
#define foreach "a user's macro"
#define forever "a user's macro"
#define None "a user's macro"
#define Status "a user's macro"
#define Bool "a user's macro"
#define Success "a user's macro"
#define Always "a user's macro"
#define Complex "a user's macro"
#define Window "a user's macro"
#define Above "a user's macro"
#define Below "a user's macro"
#define True "a user's macro"
#define False "a user's macro"
#define Byte "a user's macro"
#define Size "a user's macro"
#define Class "a user's macro"
#define near "a user's macro"
#define far "a user's macro"
#define small "a user's macro"
#define interface "a user's macro"
#define IN "a user's macro"
#define OUT "a user's macro"
#define ERROR "a user's macro"
#define DEBUG "a user's macro"
#define PI "a user's macro"
#define N "a user's macro"
#define I "a user's macro"
#define B0 "a user's macro"
#define box "a user's macro"
#define int128_t "a user's macro"
#define uint128_t "a user's macro"
#define CHECK "a user's macro"
#define WARP_SIZE "a user's macro"
#define BLOCK_SIZE "a user's macro"
#define FULL_MASK "a user's macro"
#define min(...) "a user's macro"
#define max(...) "a user's macro"
#define check(...) "a user's macro"
#define verify(...) "a user's macro"
#define require(...) "a user's macro"
#define index(...) "a user's macro"
#define major(...) "a user's macro"
#define minor(...) "a user's macro"
#define likely(...) "a user's macro"
#define unlikely(...) "a user's macro"
// NOLINTEND(bugprone-macro-parentheses)

#include <gpuprim/thrust.cuh>
#ifdef WITH_NCCL
#include <gpuprim/distributed.cuh>
#endif

static_assert(std::is_same_v<gpuprim::detail::input_t<wrapped::thrust::device_ptr<int>>, const int*>);
