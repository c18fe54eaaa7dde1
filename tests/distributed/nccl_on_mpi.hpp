// Faults that the executor's stand-in for NCCL gives on request.
#pragma once

#include <nccl.h>

namespace nccl_on_mpi {

inline ncclResult_t next_gather_result = ncclSuccess;
inline ncclResult_t state_after_gather = ncclSuccess;

} // namespace nccl_on_mpi
