// The parts for a user's own kernels, against serial loops and CUB.
#include "../support/operands.cuh"
#include "../support/test.cuh"

#include <gpuprim/parts.cuh>

#ifndef GPUPRIM_ON_EXECUTOR
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#endif

#include <algorithm>
#include <functional>
#include <numeric>

using namespace test;

namespace {

template <class... Parameters, class... Arguments>
void run(void (*kernel)(Parameters...), unsigned blocks, dim3 threads, Arguments... arguments) {
  cudaLaunchConfig_t config{};
  config.gridDim = blocks;
  config.blockDim = threads;
  REQUIRE(cudaLaunchKernelEx(&config, kernel, arguments...) == cudaSuccess);
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
}

__device__ int my_rank() {
  return static_cast<int>(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z));
}

// Outputs are the inclusive prefixes, the exclusive ones, and then the total three times.
template <class T>
__device__ void put_results(T* out, int count, const T& inclusive, const T& exclusive, const T (&totals)[3]) {
  if (my_rank() < count) {
    out[my_rank()] = inclusive;
    out[count + my_rank()] = exclusive;
  }
  if (my_rank() == 0) {
    out[2 * count] = totals[0];
  }
  if (my_rank() == count - 1) {
    out[2 * count + 1] = totals[1];
    out[2 * count + 2] = totals[2];
  }
}

template <class T, class Op>
__global__ void warp_kernel(const T* in, int count, T init, Op op, T* out) {
  const T mine = my_rank() < count ? in[my_rank()] : init;
  const T inclusive = gpuprim::warp_inclusive_scan(mine, op, count);
  const T exclusive = gpuprim::warp_exclusive_scan(mine, init, op, count);
  put_results(out, count, inclusive, exclusive, {gpuprim::warp_reduce(mine, op, count), inclusive, inclusive});
}

template <int Threads, class T, class Op>
__global__ void block_kernel(const T* in, int count, T init, Op op, T* out) {
  __shared__ gpuprim::block_workspace<T, Threads> workspace;
  const T mine = my_rank() < count ? in[my_rank()] : init;
  T totals[3] = {gpuprim::block_reduce(workspace, mine, op, count), init, init};
  const T inclusive = gpuprim::block_inclusive_scan(workspace, mine, op, count, &totals[1]);
  const T exclusive = gpuprim::block_exclusive_scan(workspace, mine, init, op, count, &totals[2]);
  put_results(out, count, inclusive, exclusive, totals);
}

template <class T, class Op>
void check_group(void (*kernel)(const T*, int, T, Op, T*), dim3 threads, const std::vector<T>& values, T init, Op op,
                 Op on_host) {
  INFO(values.size(), " values in ", threads.x, " x ", threads.y, " x ", threads.z, " threads");
  std::vector<T> expected = serial_inclusive_scan<T>(values, on_host);
  const T total = expected.back();
  const std::vector<T> prefixes = serial_prefixes(values, init, on_host);
  expected.insert(expected.end(), prefixes.begin(), prefixes.end() - 1);
  expected.insert(expected.end(), 3, total);

  const buffer<T> in(place::device, values);
  const buffer<T> out(place::device, static_cast<int64_t>(expected.size()));
  run(kernel, 1, threads, in.begin(), static_cast<int>(values.size()), init, op, out.begin());
  CHECK_HOLDS(out, expected);
}

template <class T, class Op, class Draw>
void check_collectives(Draw draw, T init, Op op, Op on_host) {
  for (const int count : {1, 2, 17, 31, 32}) {
    check_group<T>(warp_kernel<T, Op>, 32, draw(count), init, op, on_host);
    check_group<T>(warp_kernel<T, Op>, count, draw(count), init, op, on_host); // the other lanes do not exist
  }
  for (const int count : {1, 32, 33, 64, 69, 70}) {
    check_group<T>(block_kernel<70, T, Op>, 70, draw(count), init, op, on_host);
#ifndef GPUPRIM_ON_EXECUTOR
    check_group<T>(block_kernel<70, T, Op>, dim3(5, 7, 2), draw(count), init, op, on_host);
#endif
  }
  for (const int count : {993, 1024}) {
    check_group<T>(block_kernel<1024, T, Op>, 1024, draw(count), init, op, on_host);
  }
}

template <class T>
__global__ void reverse_kernel(T* values) {
  values[my_rank()] = gpuprim::shuffle(values[my_rank()], 31 - my_rank());
}

// Thread i applies operands[i] to cell i % 8, in global memory or in a shared copy.
template <class T, class Op>
__global__ void update_kernel(T* cells, const T* operands, T* olds, Op op, bool in_shared) {
  __shared__ unsigned long long words[8];
  T* const copy = reinterpret_cast<T*>(words);
  if (my_rank() < 8) {
    copy[my_rank()] = cells[my_rank()];
  }
  __syncthreads();
  olds[my_rank()] = gpuprim::atomic_update((in_shared ? copy : cells) + my_rank() % 8, operands[my_rank()], op);
  __syncthreads();
  if (in_shared && my_rank() < 8) {
    cells[my_rank()] = copy[my_rank()];
  }
}

// Whatever the order, each value that was written is either seen by one later update, or is still there.
template <class T, class Op, class OnHost = Op>
void check_updates(const std::vector<T>& operands, Op op, OnHost on_host = {}) {
  const auto bits_of = [](const T& value) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, static_cast<const void*>(&value), sizeof(T));
    return bits;
  };
  for (const bool in_shared : {false, true}) {
    INFO(std::string(__PRETTY_FUNCTION__), in_shared ? " in shared memory" : "");
    const std::vector<T> start(operands.begin(), operands.begin() + 8);
    const buffer<T> cells(place::device, start);
    const buffer<T> in(place::device, operands);
    const buffer<T> out(place::device, static_cast<int64_t>(operands.size()));
    run(update_kernel<T, Op>, 1, operands.size(), cells.begin(), in.begin(), out.begin(), op, in_shared);

    const std::vector<T> olds = out.read();
    const std::vector<T> ends = cells.read();
    for (std::size_t cell = 0; cell < 8; ++cell) {
      std::vector<std::uint64_t> written{bits_of(start[cell])};
      std::vector<std::uint64_t> seen{bits_of(ends[cell])};
      for (std::size_t i = cell; i < operands.size(); i += 8) {
        written.push_back(bits_of(static_cast<T>(on_host(olds[i], operands[i]))));
        seen.push_back(bits_of(olds[i]));
      }
      CHECK(std::is_permutation(written.begin(), written.end(), seen.begin()));
    }
  }
}

template <class T>
void check_number_updates(int64_t least) {
  const std::vector<T> operands = test::random().integers<T>(96, least, 9);
  check_updates(operands, std::plus<>{});
  check_updates(operands, std::minus<T>{});
  check_updates(operands, gpuprim::minimum{});
  check_updates(operands, gpuprim::maximum{});
  check_updates(operands, gpuprim::exchange{});
  if constexpr (std::is_unsigned_v<T>) {
    check_updates(operands, std::bit_and<>{});
    check_updates(operands, std::bit_or<>{});
    check_updates(operands, std::bit_xor<>{});
    check_updates(operands, gpuprim::wrapping_increment{});
    check_updates(operands, gpuprim::wrapping_decrement{});
  }
}

struct alignas(8) aligned_map : affine {};

struct compose_aligned {
  __host__ __device__ aligned_map operator()(const affine& first, const affine& second) const {
    return {compose{}(first, second)};
  }
};

// Every third thread sits out, and the others use one of two counters.
__global__ void increment_kernel(long long* counters, long long* taken) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i % 3 != 0) {
    taken[(i % 3 - 1) * gridDim.x * blockDim.x / 3 + i / 3] = gpuprim::aggregated_increment(counters + (i % 3 - 1));
  }
}

__global__ void private_histogram_kernel(const int* bins, long long* counts, float* weights) {
  __shared__ unsigned private_counts[50];
  __shared__ float private_weights[50];
  const int bin = bins[blockIdx.x * blockDim.x + threadIdx.x];
  for (int round = 0; round < 2; ++round) {
    const gpuprim::block_histogram plain(private_counts, 50);
    plain.add(bin);
    plain.add_to(counts);
  }
  const gpuprim::block_histogram weighted(private_weights, 50);
  weighted.add(bin, 0.5F);
  weighted.add_to(weights);
}

// Warp w waits for w + 1 periods; the third is not timed.
__global__ void timed_kernel(gpuprim::stopwatch watch, long long period) {
  if (const unsigned warp = threadIdx.x / 32; warp < 2) {
    watch.start();
    for (const long long start = clock64(); clock64() - start < (warp + 1) * period;) {
    }
    watch.stop();
  }
}

} // namespace

GPU_TEST("collectives keep their order, and see only values, in partial warps and blocks") {
  test::random generator;
  check_collectives([&](int count) { return random_maps(generator, count); }, affine{3, 5}, compose{}, compose{});
  check_collectives([&](int count) { return generator.integers<int>(count, -99, 99); }, 7, std::plus<>{},
                    std::plus<>{});
  check_collectives([&](int count) { return generator.integers<signed char>(count, -99, 99); },
                    static_cast<signed char>(7), gpuprim::maximum{}, gpuprim::maximum{});

  const buffer<int> strays(place::device, std::vector<int>{0});
  int host_strays = 0;
  const auto after_init = [](int count) {
    const std::vector<interval> all = unit_intervals(count + 1);
    return std::vector<interval>(all.begin() + 1, all.end());
  };
  check_collectives(after_init, interval{0, 1, 0}, join{strays.begin()}, join{&host_strays});
  CHECK_HOLDS(strays, {0});
}

GPU_TEST("shuffle moves any type") {
  auto values = test::random().any_bits<record<char, 7>>(32);
  const buffer<record<char, 7>> data(place::device, values);
  run(reverse_kernel<record<char, 7>>, 1, 32, data.begin());
  std::reverse(values.begin(), values.end());
  CHECK_HOLDS(data, values);
}

GPU_TEST("atomic updates lose nothing, give the old value, and leave their neighbours alone") {
  check_number_updates<std::uint8_t>(0);
  check_number_updates<std::int16_t>(-9);
  check_number_updates<int>(-9);
  check_number_updates<unsigned>(0);
  check_number_updates<int64_t>(-9);
  check_number_updates<std::uint64_t>(0);
  check_number_updates<float>(-9);
  check_number_updates<double>(-9);

  test::random generator;
  const auto add_halves = [](__half a, __half b) { return __float2half(__half2float(a) + __half2float(b)); };
  check_updates(generator.vector_of(96, [&] { return __float2half(generator.real(-4, 4)); }), std::plus<>{},
                add_halves);
  check_updates(generator.any_bits<aligned_map>(96), compose_aligned{});
  std::vector<float> with_nan = generator.reals<float>(96, -1, 1);
  with_nan[40] = NAN;
  check_updates(with_nan, gpuprim::maximum{});
}

GPU_TEST("an aggregated counter gives each caller its own number") {
  constexpr int each = 100;
  const buffer<long long> counters(place::device, std::vector<long long>{0, each});
  const buffer<long long> taken(place::device, 2 * each);
  run(increment_kernel, 3, each, counters.begin(), taken.begin());
  std::vector<long long> expected(2 * each);
  std::iota(expected.begin(), expected.end(), 0);
  CHECK(std::is_permutation(expected.begin(), expected.end(), taken.read().begin()));
  CHECK_HOLDS(counters, {each, 2 * each});
}

GPU_TEST("a block's histogram drops what is outside, and its memory can be used again") {
  const auto bins = test::random().integers<int>(5 * 77, -5, 55);
  std::vector<long long> counts(50);
  std::vector<float> weights(50);
  const buffer<int> in(place::device, bins);
  const buffer<long long> counted(place::device, counts);
  const buffer<float> weighed(place::device, weights);
  run(private_histogram_kernel, 5, 77, in.begin(), counted.begin(), weighed.begin());
  for (int bin = 0; bin < 50; ++bin) {
    counts[bin] = 2 * std::count(bins.begin(), bins.end(), bin);
    weights[bin] = static_cast<float>(counts[bin]) / 4;
  }
  CHECK_HOLDS(counted, counts);
  CHECK_HOLDS(weighed, weights);
}

GPU_TEST("a timer sums up the threads that stopped it") {
  constexpr long long period = 2000;
  gpuprim::kernel_timer timer(96);
  CHECK(timer.summary().threads == 0);
  for (const int launches : {1, 2}) {
    run(timed_kernel, 1, 96, timer.stopwatch(), period);
    const gpuprim::cycle_summary cycles = timer.summary();
    CHECK(cycles.threads == 64);
    CHECK(cycles.minimum >= launches * period);
    CHECK(cycles.maximum >= launches * 2 * period);
    CHECK(cycles.mean >= launches * 1.5 * period);
    CHECK(cycles.mean <= cycles.maximum);
#ifdef GPUPRIM_ON_EXECUTOR // whose clock is exact
    CHECK(cycles.variance == doctest::Approx(launches * launches * period * period / 4));
#endif
  }
  timer.reset();
  CHECK(timer.summary().maximum == 0);
  run(timed_kernel, 2, 96, timer.stopwatch(), period);
  CHECK_REFUSED("room for 96 threads", timer.summary());
  CHECK_REFUSED("threads is 0", gpuprim::kernel_timer(0));
}

#ifndef GPUPRIM_ON_EXECUTOR
namespace {

template <class T, class Op>
__global__ void cub_warp_kernel(const T* in, int count, T init, Op op, T* out) {
  __shared__ typename cub::WarpReduce<T>::TempStorage reducing;
  __shared__ typename cub::WarpScan<T>::TempStorage scanning;
  T inclusive;
  T exclusive;
  cub::WarpScan<T>(scanning).InclusiveScan(in[my_rank()], inclusive, op);
  cub::WarpScan<T>(scanning).ExclusiveScan(in[my_rank()], exclusive, init, op);
  put_results(out, count, inclusive, exclusive,
              {cub::WarpReduce<T>(reducing).Reduce(in[my_rank()], op, count), inclusive, inclusive});
}

template <int Threads, class T, class Op>
__global__ void cub_block_kernel(const T* in, int count, T init, Op op, T* out) {
  __shared__ typename cub::BlockReduce<T, Threads>::TempStorage reducing;
  __shared__ typename cub::BlockScan<T, Threads>::TempStorage scanning[2];
  T inclusive;
  T exclusive;
  cub::BlockScan<T, Threads>(scanning[0]).InclusiveScan(in[my_rank()], inclusive, op);
  cub::BlockScan<T, Threads>(scanning[1]).ExclusiveScan(in[my_rank()], exclusive, init, op);
  put_results(out, count, inclusive, exclusive,
              {cub::BlockReduce<T, Threads>(reducing).Reduce(in[my_rank()], op, count), inclusive, inclusive});
}

} // namespace

GPU_TEST("collectives agree with CUB's") {
  test::random generator;
  const buffer<affine> in(place::device, random_maps(generator, 256));
  const auto results_of = [&](auto kernel, unsigned threads, int count) {
    const buffer<affine> out(place::device, 2 * count + 3);
    run(kernel, 1, threads, in.begin(), count, affine{3, 5}, compose{}, out.begin());
    return out.read();
  };
  for (const int count : {1, 19, 32}) {
    CHECK((results_of(warp_kernel<affine, compose>, 32, count) ==
           results_of(cub_warp_kernel<affine, compose>, 32, count)));
    CHECK((results_of(block_kernel<256, affine, compose>, 256, 8 * count) ==
           results_of(cub_block_kernel<256, affine, compose>, 256, 8 * count)));
  }
}
#endif
