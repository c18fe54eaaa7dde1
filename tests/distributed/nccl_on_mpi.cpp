// The few calls of NCCL that gpuprim makes, for the executor, whose memory is the host's and whose streams never lag.
#include "nccl_on_mpi.hpp"

#include <mpi.h>

#include <utility>
#include <vector>

struct ncclComm {
  int rank;
  int ranks;
  ncclResult_t state;
};

namespace {

std::vector<MPI_Request> group;

ncclResult_t result_of(int status) { return status == MPI_SUCCESS ? ncclSuccess : ncclSystemError; }

ncclResult_t answer(int* result, int value) {
  *result = value;
  return ncclSuccess;
}

} // namespace

// NOLINTBEGIN(readability-named-parameter, readability-inconsistent-declaration-parameter-name)
ncclResult_t ncclGetUniqueId(ncclUniqueId*) { return ncclSuccess; }

ncclResult_t ncclCommInitRankConfig(ncclComm_t* comm, int ranks, ncclUniqueId, int rank, ncclConfig_t*) {
  *comm = new ncclComm{rank, ranks, ncclSuccess};
  return ncclSuccess;
}

ncclResult_t ncclCommAbort(ncclComm_t comm) {
  delete comm;
  return ncclSuccess;
}

ncclResult_t ncclCommCount(ncclComm_t comm, int* ranks) { return answer(ranks, comm->ranks); }
ncclResult_t ncclCommUserRank(ncclComm_t comm, int* rank) { return answer(rank, comm->rank); }
ncclResult_t ncclCommCuDevice(ncclComm_t, int* device) { return answer(device, 0); }
const char* ncclGetErrorString(ncclResult_t) { return "a planted fault"; }
const char* ncclGetLastError(ncclComm_t) { return ""; }

ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t* state) {
  *state = comm->state;
  return ncclSuccess;
}

// Gathers are in place, and all but sums are bytes.
ncclResult_t ncclAllGather(const void*, void* all, std::size_t bytes, ncclDataType_t, ncclComm_t comm, cudaStream_t) {
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, all, static_cast<int>(bytes), MPI_BYTE, MPI_COMM_WORLD);
  comm->state = std::exchange(nccl_on_mpi::state_after_gather, ncclSuccess);
  return std::exchange(nccl_on_mpi::next_gather_result, ncclSuccess);
}

ncclResult_t ncclAllReduce(const void*, void* sums, std::size_t count, ncclDataType_t type, ncclRedOp_t, ncclComm_t,
                           cudaStream_t) {
  MPI_Datatype same = type == ncclUint32    ? MPI_UINT32_T
                      : type == ncclUint64  ? MPI_UINT64_T
                      : type == ncclFloat32 ? MPI_FLOAT
                                            : MPI_DOUBLE;
  return result_of(MPI_Allreduce(MPI_IN_PLACE, sums, static_cast<int>(count), same, MPI_SUM, MPI_COMM_WORLD));
}

ncclResult_t ncclGroupStart() {
  group.clear();
  return ncclSuccess;
}

ncclResult_t ncclSend(const void* from, std::size_t bytes, ncclDataType_t, int peer, ncclComm_t, cudaStream_t) {
  return result_of(MPI_Isend(from, static_cast<int>(bytes), MPI_BYTE, peer, 0, MPI_COMM_WORLD, &group.emplace_back()));
}

ncclResult_t ncclRecv(void* to, std::size_t bytes, ncclDataType_t, int peer, ncclComm_t, cudaStream_t) {
  return result_of(MPI_Irecv(to, static_cast<int>(bytes), MPI_BYTE, peer, 0, MPI_COMM_WORLD, &group.emplace_back()));
}

ncclResult_t ncclGroupEnd() {
  return result_of(MPI_Waitall(static_cast<int>(group.size()), group.data(), MPI_STATUSES_IGNORE));
}
// NOLINTEND(readability-named-parameter, readability-inconsistent-declaration-parameter-name)
