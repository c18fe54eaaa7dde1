// The distributed calls, as processes under mpirun. Every rank draws the whole input, works on its own shard, and
// compares with the single-GPU call on the whole.
#include "../support/operands.cuh"
#include "../support/test.cuh"

#ifdef GPUPRIM_ON_EXECUTOR
#include "nccl_on_mpi.hpp"
#else
#include "../support/graph.hpp"
#endif

#include <gpuprim/distributed.cuh>

#include <mpi.h>

#include <algorithm>
#include <numeric>

using namespace test;
using namespace std::chrono_literals;
namespace distributed = gpuprim::distributed;

namespace {

struct mpi_world {
  int rank = 0;
  int ranks = 0;

  mpi_world() {
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  }
  ~mpi_world() { leave(); }

  static void leave() {
    if (int has_left = 0; MPI_Finalized(&has_left) == MPI_SUCCESS && has_left == 0) {
      MPI_Finalize();
    }
  }
};

const mpi_world& world() {
  static const mpi_world only;
  return only;
}

ncclComm_t connect(bool blocking) {
  ncclUniqueId id{};
  REQUIRE((world().rank > 0 || ncclGetUniqueId(&id) == ncclSuccess));
  MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
  ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
  config.blocking = blocking ? 1 : 0;
  ncclComm_t comm = nullptr;
  ncclResult_t state = ncclCommInitRankConfig(&comm, world().ranks, id, world().rank, &config);
  while (state == ncclInProgress) {
    ncclCommGetAsyncError(comm, &state);
  }
  REQUIRE(state == ncclSuccess);
  return comm;
}

ncclComm_t shared_comm() {
  static ncclComm_t comm = connect(true);
  return comm;
}

// Sizes of shards, from which each rank count takes the first: uneven, with each rank empty in turn, and all empty.
std::vector<std::vector<int64_t>> shardings() {
  std::vector<std::vector<int64_t>> all{
      {sized(5003, 3'000'001), 77, sized(2050, 1'000'003)}, {0, 300, 1}, {33, 0, 1}, {1, 0, 0}, {0, 0, 0}};
  for (std::vector<int64_t>& sizes : all) {
    sizes.resize(world().ranks);
  }
  return all;
}

int64_t total_of(const std::vector<int64_t>& sizes) { return std::accumulate(sizes.begin(), sizes.end(), int64_t{0}); }

template <class T>
std::vector<T> my_shard(const std::vector<T>& whole, const std::vector<int64_t>& sizes, int64_t row_length = 1) {
  const auto first =
      whole.begin() + row_length * std::accumulate(sizes.begin(), sizes.begin() + world().rank, int64_t{0});
  return {first, first + row_length * sizes[world().rank]};
}

template <class Policy, class T, class Op>
void check_reduce_and_scans(const Policy& policy, const std::vector<T>& values, const std::vector<int64_t>& sizes,
                            T init, Op op) {
  INFO("rank ", world().rank, " has ", sizes[world().rank], " of ", values.size());
  const buffer<T> whole(place::device, values);
  const buffer<T> expected(place::device, total_of(sizes));
  const buffer<T> in(place::device, my_shard(values, sizes));
  const buffer<T> out(place::device, sizes[world().rank]);

  const T total = gpuprim::reduce(whole.begin(), whole.end(), init, op);
  CHECK((distributed::reduce(policy, shared_comm(), in.begin(), in.end(), init, op) == total));

  gpuprim::inclusive_scan(whole.begin(), whole.end(), expected.begin(), op);
  CHECK(distributed::inclusive_scan(policy, shared_comm(), in.begin(), in.end(), out.begin(), op) == out.end());
  CHECK_HOLDS(out, my_shard(expected.read(), sizes));

  gpuprim::inclusive_scan(whole.begin(), whole.end(), expected.begin(), init, op);
  distributed::inclusive_scan(policy, shared_comm(), in.begin(), in.end(), out.begin(), init, op);
  CHECK_HOLDS(out, my_shard(expected.read(), sizes));

  gpuprim::exclusive_scan(whole.begin(), whole.end(), expected.begin(), init, op);
  distributed::exclusive_scan(policy, shared_comm(), in.begin(), in.end(), in.begin(), init, op);
  CHECK_HOLDS(in, my_shard(expected.read(), sizes));
}

template <class Sum, class Policy>
void check_weighted(const Policy& policy, const std::vector<int>& samples, const std::vector<int64_t>& sizes) {
  const gpuprim::index_bins bins(100);
  const buffer<int> whole(place::device, samples);
  const buffer<int> in(place::device, my_shard(samples, sizes));
  const buffer<Sum> expected(place::device, bins.count());
  const buffer<Sum> sums(place::device, bins.count());
  gpuprim::weighted_histogram(policy, whole.begin(), whole.end(), whole.begin(), bins, expected.begin());
  distributed::weighted_histogram(policy, shared_comm(), in.begin(), in.end(), in.begin(), bins, sums.begin());
  CHECK_HOLDS(sums, expected.read());
}

struct cube {
  __device__ float operator()(float x) const { return x * x * x; }
};

template <class Call>
ncclResult_t failure_of(Call call) {
  try {
    call();
  } catch (const gpuprim::error& failure) {
    const ncclResult_t code = dynamic_cast<const distributed::error&>(failure).nccl_code();
    CHECK((failure.code() == cudaErrorTimeout) == (code == ncclInProgress));
    MESSAGE(std::string(failure.what()));
    return code;
  }
  return ncclSuccess;
}

} // namespace

GPU_POLICY_TEST("reduce and scan keep their order across ranks, and use init once") {
  test::random generator;
  for (const std::vector<int64_t>& sizes : shardings()) {
    check_reduce_and_scans(policy, random_maps(generator, total_of(sizes)), sizes, affine{3, 5}, compose{});
    check_reduce_and_scans(policy, generator.integers<int>(total_of(sizes), -99, 99), sizes, 7, std::plus<>{});
  }
}

GPU_TEST("every rank gets the same bits, also from atomics") {
  const std::vector<int64_t> sizes = shardings().front();
  const auto values = test::random().reals<float>(total_of(sizes), -2, -1);
  const buffer<float> in(place::device, my_shard(values, sizes));
  const float sum = distributed::transform_reduce(gpuprim::warp_shuffle, shared_comm(), in.begin(), in.end(), cube{},
                                                  0.F, std::plus<>{});
  float of_first_rank = sum;
  MPI_Bcast(&of_first_rank, 1, MPI_FLOAT, 0, MPI_COMM_WORLD);
  CHECK(sum == of_first_rank);
  CHECK(sum == doctest::Approx(serial_fold(values, 0.0, [](double total, double x) { return total + x * x * x; })));
  CHECK(distributed::reduce(shared_comm(), in.begin(), in.end(), -9.F, gpuprim::maximum{}) ==
        *std::max_element(values.begin(), values.end()));
}

GPU_POLICY_TEST("every rank gets the whole histogram") {
  test::random generator;
  const gpuprim::index_bins bins(100);
  for (const std::vector<int64_t>& sizes : shardings()) {
    const auto samples = generator.integers<int>(total_of(sizes), -3, 110);
    const buffer<int> whole(where, samples);
    const buffer<int> in(where, my_shard(samples, sizes));
    const buffer<int64_t> expected(where, bins.count());
    const buffer<int64_t> counts(where, bins.count());
    gpuprim::histogram(policy, whole.begin(), whole.end(), bins, expected.begin());
    CHECK(distributed::histogram(policy, shared_comm(), in.begin(), in.end(), bins, counts.begin()) == counts.end());
    CHECK_HOLDS(counts, expected.read());
  }
  const std::vector<int64_t> sizes = shardings()[1];
  const auto samples = generator.integers<int>(total_of(sizes), -3, 110);
  check_weighted<float>(policy, samples, sizes);
  check_weighted<std::int16_t>(policy, samples, sizes); // which NCCL cannot add
}

GPU_POLICY_TEST("exact sums and totals by bin do not depend on where the shards are cut") {
  test::random generator;
  const gpuprim::index_bins bins(10);
  for (const std::vector<int64_t>& sizes : shardings()) {
    const auto keys = generator.integers<int>(total_of(sizes), -1, 10);
    const auto values = generator.vector_of(
        total_of(sizes), [&] { return std::ldexp(static_cast<float>(generator.real(-1, 1)), generator.bits() % 99); });
    const buffer<int> samples(where, my_shard(keys, sizes));
    const buffer<float> in(where, my_shard(values, sizes));
    CHECK(distributed::reduce(policy, shared_comm(), in.begin(), in.end(), 1.F, gpuprim::exact_plus{}) ==
          gpuprim::reduce(gpuprim::host, values.begin(), values.end(), 1.F, gpuprim::exact_plus{}));

    const auto check_by_bin = [&](auto op) {
      std::vector<float> expected(bins.count());
      gpuprim::reduce_by_bin(gpuprim::host, keys.begin(), keys.end(), values.begin(), bins, expected.begin(), 1.F, op);
      const buffer<float> out(where, bins.count());
      distributed::reduce_by_bin(policy, shared_comm(), samples.begin(), samples.end(), in.begin(), bins, out.begin(),
                                 1.F, op);
      CHECK_HOLDS(out, expected);
    };
    check_by_bin(gpuprim::exact_plus{});
    check_by_bin(gpuprim::maximum{});
  }
  const buffer<int> one(where, std::vector<int>{1});
  CHECK_REFUSED("one GPU", distributed::reduce(policy, shared_comm(), one.begin(),
                                               gpuprim::up_to(one.end(), one.begin()), 7, std::plus<>{}));
}

GPU_POLICY_TEST("blocks of rows become blocks of rows of the transpose") {
  test::random generator;
  const auto check_transpose = [&](const std::vector<int64_t>& rows_in, const std::vector<int64_t>& rows_out,
                                   bool is_even) {
    const int64_t rows = total_of(rows_in);
    const int64_t cols = total_of(rows_out);
    INFO(rows, " x ", cols);
    const auto matrix = generator.any_bits<int>(rows * cols);
    const buffer<int> whole(where, matrix);
    const buffer<int> expected(where, rows * cols);
    const buffer<int> in(where, my_shard(matrix, rows_in, cols));
    const buffer<int> out(where, rows_out[world().rank] * rows);
    gpuprim::transpose(policy, whole.begin(), expected.begin(), rows, cols);
    CHECK((is_even ? distributed::transpose(policy, shared_comm(), in.begin(), out.begin(), rows, cols)
                   : distributed::transpose(policy, shared_comm(), in.begin(), out.begin(), rows_in, rows_out)) ==
          out.end());
    CHECK_HOLDS(out, my_shard(expected.read(), rows_out, rows));
  };
  const auto even = [](int64_t size) {
    std::vector<int64_t> sizes(world().ranks);
    for (int rank = 0; rank < world().ranks; ++rank) {
      sizes[rank] = distributed::shard_of(size, rank, world().ranks).size;
    }
    return sizes;
  };
  for (const auto& [rows, cols] :
       {std::pair<int64_t, int64_t>{sized(67, 1001), sized(35, 703)}, {1, 5}, {7, 2}, {0, 4}}) {
    check_transpose(even(rows), even(cols), true);
  }
  check_transpose(shardings()[1], shardings()[2], false);
}

GPU_TEST("a rank that alone passes a bad argument has sent nothing, and may try again") {
  const buffer<int> in(place::device, std::vector<int>{1, 2});
  if (world().rank == 0) {
    CHECK_REFUSED("last is before first", distributed::reduce(shared_comm(), in.end(), in.begin()));
    CHECK_REFUSED("comm is null", distributed::reduce(nullptr, in.begin(), in.end()));
    CHECK_REFUSED("time_limit is 0", distributed::reduce({shared_comm(), 0s}, in.begin(), in.end()));
    CHECK_REFUSED("cols is -1", distributed::transpose(shared_comm(), in.begin(), in.end(), 2, -1));
    CHECK_REFUSED("overlaps in", distributed::transpose(shared_comm(), in.begin(), in.begin(), 1, 1));
  }
  CHECK(distributed::reduce({shared_comm(), 60s}, in.begin(), in.end()) == 3 * world().ranks);
}

GPU_TEST("a thread's own default stream keeps its order, though NCCL launches from another thread") {
  ncclComm_t comm = connect(false);
  const int64_t size = sized(1000, 20'000'000);
  const buffer<int> in(place::device, std::vector<int>(size, 1));
  for (int round = 0; round < sized(1, 20); ++round) {
    const int64_t each = size - round;
    CHECK(distributed::reduce(gpuprim::naive.on(cudaStreamPerThread), comm, in.begin(), in.begin() + each) ==
          each * world().ranks);
  }
  CHECK(ncclCommAbort(comm) == ncclSuccess);
}

GPU_TEST("calls on a stream follow each other, also on a non-blocking communicator") {
  ncclComm_t comm = connect(false);
  const stream queue;
  const auto policy = gpuprim::tuned.on(queue.get());
  const int64_t ranks = world().ranks;
  const buffer<int> data(place::device, std::vector<int>(ranks, 1));
  const buffer<int> turned(place::device, ranks);
  const buffer<int> total(place::device, 1);
  distributed::inclusive_scan(policy, comm, data.begin(), data.end(), data.begin());
  distributed::transpose(policy, comm, data.begin(), turned.begin(), ranks, ranks);
  distributed::reduce_into(policy, comm, turned.begin(), turned.end(), total.begin());
  distributed::wait({comm, 60s}, queue.get());
  CHECK_HOLDS(total, {static_cast<int>(ranks * ranks * (ranks * ranks + 1) / 2)});
  CHECK(cudaGetLastError() == cudaSuccess); // polling leaves none behind
  MPI_Barrier(MPI_COMM_WORLD);
  ncclCommAbort(comm);
}

#ifdef GPUPRIM_ON_EXECUTOR
GPU_TEST("NCCL's failures are thrown, whether they come at once or later") {
  const buffer<int> in(place::device, std::vector<int>{1});
  const auto reduce_with = [&](ncclResult_t at_once, ncclResult_t later) {
    ncclComm_t comm = connect(true);
    nccl_on_mpi::next_gather_result = at_once;
    nccl_on_mpi::state_after_gather = later;
    const ncclResult_t code = failure_of([&] { distributed::reduce({comm, 2s}, in.begin(), in.end()); });
    ncclCommAbort(comm);
    return code;
  };
  CHECK(reduce_with(ncclSystemError, ncclSuccess) == ncclSystemError);
  CHECK(reduce_with(ncclSuccess, ncclRemoteError) == ncclRemoteError);
  CHECK(reduce_with(ncclInProgress, ncclInProgress) == ncclInProgress);
}
#else
GPU_TEST("calls on a stream make no round trip, so a graph can hold them") {
  const stream queue;
  const auto policy = gpuprim::tuned.on(queue.get());
  const buffer<int> data(place::device, std::vector<int>{1});
  const buffer<int> total(place::device, 1);
  const graph scan_and_sum(queue, [&] {
    distributed::inclusive_scan(policy, shared_comm(), data.begin(), data.end(), data.begin());
    distributed::reduce_into(policy, shared_comm(), data.begin(), data.end(), total.begin());
  });
  const int ranks = world().ranks;
  for (const int expected : {ranks * (ranks + 1) / 2, ranks * (ranks + 1) * (ranks + 2) / 6}) {
    scan_and_sum.launch(queue);
    distributed::wait(shared_comm(), queue.get());
    CHECK_HOLDS(total, {expected});
  }
}

GPU_TEST("when a rank is silent, and when it exits, the others get an error") {
  ncclComm_t silent = connect(true);
  ncclComm_t used = connect(true);
  ncclComm_t unused = connect(false);
  const buffer<int> in(place::device, std::vector<int>{1});
  const auto reduce_on = [&](ncclComm_t comm) { return distributed::reduce({comm, 2s}, in.begin(), in.end()); };
  for (ncclComm_t comm : {silent, used}) {
    CHECK(distributed::reduce(comm, in.begin(), in.end()) == world().ranks);
  }
  const bool leaves = world().rank == world().ranks - 1;

  if (!leaves) {
    CHECK(failure_of([&] { reduce_on(silent); }) == ncclInProgress);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  CHECK(ncclCommAbort(silent) == ncclSuccess);

  mpi_world::leave(); // or mpirun would end the others too
  if (leaves) {
    _exit(0);
  }
  for (ncclComm_t comm : {used, unused}) {
    CHECK(failure_of([&] { reduce_on(comm); }) != ncclSuccess);
    ncclCommAbort(comm);
  }
  CHECK(gpuprim::reduce(in.begin(), in.end()) == 1); // the GPU is still good
}
#endif
