// The last digits of the first 3,000,001 squares, spread over all ranks: their sum, and how often each occurs.
//
//   mpirun -n <GPUs> across_gpus      or, on a cluster, sbatch across_gpus.sbatch
#include <gpuprim/distributed.cuh>

#include <mpi.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>

#include <iostream>

namespace {

// One process for each GPU. MPI only introduces them to each other.
ncclComm_t connect(int rank, int ranks) {
  MPI_Comm machine = MPI_COMM_NULL;
  int rank_on_machine = 0;
  int gpus = 0;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &rank_on_machine);

  ncclUniqueId id{};
  ncclComm_t comm = nullptr;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess || cudaSetDevice(rank_on_machine % gpus) != cudaSuccess ||
      (rank == 0 && ncclGetUniqueId(&id) != ncclSuccess) ||
      MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD) != MPI_SUCCESS ||
      ncclCommInitRank(&comm, ranks, id, rank) != ncclSuccess) {
    throw std::runtime_error("no GPU, or NCCL did not start; NCCL_DEBUG=WARN says why");
  }
  return comm;
}

} // namespace

int main(int argc, char** argv) try {
  namespace distributed = gpuprim::distributed;
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  ncclComm_t comm = connect(rank, ranks);
  const distributed::communicator all{comm, std::chrono::seconds(60)};

  const distributed::shard mine = distributed::shard_of(3'000'001, rank, ranks);
  const auto numbers = thrust::make_counting_iterator(mine.first);
  thrust::device_vector<int> digits(mine.size);
  gpuprim::transform(numbers, numbers + mine.size, digits.begin(),
                     [] __device__(std::int64_t n) { return n * n % 10; });

  thrust::device_vector<int> counts(10);
  const int sum = distributed::reduce(all, digits.begin(), digits.end());
  distributed::histogram(all, digits.begin(), digits.end(), gpuprim::index_bins(10), counts.begin());
  if (rank == 0) {
    std::cout << ranks << " ranks: the sum is " << sum << ", and " << counts[6] << " squares end in 6\n";
  }
  ncclCommDestroy(comm);
  MPI_Finalize();
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return MPI_Abort(MPI_COMM_WORLD, 1);
}
