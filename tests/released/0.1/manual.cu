#undef NDEBUG
#include <gpuprim/gpuprim.cuh>
#include <cuda/std/mdspan>
#include <thrust/device_vector.h>
#include <cassert>
#include <iostream>
#include <gpuprim/distributed.cuh>
#include <gpuprim/gpuprim.cuh>
#include <thrust/device_vector.h>
namespace page_0 {
}
namespace page_1 {
#line 34 "docs/distributed.md"


void print_total(ncclComm_t comm, const float* shard, std::int64_t size) {
  try {
    std::cout << gpuprim::distributed::reduce({comm, std::chrono::seconds(30)}, shard, shard + size);
  } catch (const gpuprim::distributed::error&) {
    ncclCommAbort(comm);
    throw;
  }
}

}
namespace page_2 {
#line 25 "docs/getting_started.md"



void line_30() {
#line 30 "docs/getting_started.md"
thrust::device_vector<float> v(1000, 0.5F);
gpuprim::inclusive_scan(v.begin(), v.end(), v.begin());
assert(gpuprim::reduce(v.begin(), v.begin() + 3) == 3);
}
void line_41() {
#line 41 "docs/getting_started.md"
const thrust::device_vector<float> v(1000, 0.5F);
assert(gpuprim::reduce(gpuprim::warp_shuffle, v.begin(), v.end()) == 500);
const gpuprim::any_policy chosen{"naive"};   // by name, at run time
assert(gpuprim::reduce(chosen, v.begin(), v.end()) == 500);
}
void line_53() {
#line 53 "docs/getting_started.md"
const thrust::device_vector<float> v(1000, 0.5F);
thrust::device_vector<float> sum(1);
cudaStream_t stream = nullptr;
cudaStreamCreate(&stream);
gpuprim::reduce_into(gpuprim::tuned.on(stream), v.begin(), v.end(), sum.begin());
cudaStreamSynchronize(stream);
cudaStreamDestroy(stream);
assert(sum[0] == 500);
}
}
namespace page_3 {
}
namespace page_4 {
}
namespace page_5 {
}
namespace page_6 {
}
namespace page_7 {
}
namespace page_8 {
void line_18() {
#line 18 "docs/reference/by_key.md"
const thrust::device_vector<int> keys{7, 7, 2, 7}, values{1, 2, 3, 4};
thrust::device_vector<int> run_keys(4), sums(4);
const auto ends = gpuprim::reduce_by_key(keys.begin(), keys.end(), values.begin(), run_keys.begin(), sums.begin());
assert(ends.second - sums.begin() == 3 && run_keys[1] == 2 && sums[0] == 3);
}
}
namespace page_9 {
void line_20() {
#line 20 "docs/reference/compare.md"
const thrust::device_vector<float> v(1'000'000, 1);
const auto report = gpuprim::compare([&](gpuprim::any_policy p) { gpuprim::reduce(p, v.begin(), v.end()); });
std::cout << report;
assert(report.timings().size() == 4);
}
}
namespace page_10 {
#line 43 "docs/reference/custom_policy.md"
template <class BinOf, class Weights, class Sum>
__global__ void first_come_kernel(BinOf bin_of, Weights weights, std::int64_t size, Sum* sums) {
  const std::int64_t i = blockIdx.x * std::int64_t{blockDim.x} + threadIdx.x;
  if (const std::int64_t bin = i < size ? bin_of[i] : -1; bin >= 0) {
    gpuprim::atomic_update(sums + bin, weights[i]);
  }
}

struct first_come {
  static constexpr const char* name = "first_come";

  template <class BinOf, class Weights, class Sum>
  static void histogram(gpuprim::strategy_call call, BinOf bin_of, Weights weights, std::int64_t size, Sum* sums, std::int64_t) {
    gpuprim::launch(call, first_come_kernel<BinOf, Weights, Sum>, {(size + 127) / 128, 128}, bin_of, weights, size, sums);
  }
};

void line_62() {
#line 62 "docs/reference/custom_policy.md"
constexpr auto mine = gpuprim::make_policy<first_come>(gpuprim::tuned);
thrust::device_vector<int> samples{1, 0, 1, 5}, counts(2);
gpuprim::histogram(mine, samples.begin(), samples.end(), gpuprim::index_bins(2), counts.begin());
assert(counts[1] == 2 && gpuprim::reduce(mine, counts.begin(), counts.end()) == 3);   // the reduce is tuned's
}
void line_81() {
#line 81 "docs/reference/custom_policy.md"
constexpr auto small = gpuprim::with_items_per_thread<4>(gpuprim::with_block_size<64>(gpuprim::shared_memory));
const thrust::device_vector<float> v(1000, 0.5F);
assert(gpuprim::reduce(small, v.begin(), v.end()) == 500);
assert(std::string(small.name()) == "shared_memory, 64 threads, 4 items");
}
}
namespace page_11 {
#line 27 "docs/reference/histogram.md"
struct grid_bins {
  gpuprim::even_bins<float> x, y;
  std::int64_t count() const { return x.count() * y.count(); }
  __device__ std::int64_t operator()(float2 p) const {
    const std::int64_t column = x(p.x), row = y(p.y);
    return column < 0 || row < 0 ? -1 : row * x.count() + column;
  }
};

void line_40() {
#line 40 "docs/reference/histogram.md"
const thrust::device_vector<float> samples{0.1F, 0.5F, 0.7F, 1, NAN};
thrust::device_vector<int> counts(2);
gpuprim::histogram(samples.begin(), samples.end(), gpuprim::even_bins(2, 0.F, 1.F).closed(), counts.begin());
assert(counts[0] == 1 && counts[1] == 3);
}
}
namespace page_12 {
#line 77 "docs/reference/parts.md"
// Counts the last digits, and sums each block's values.
__global__ void digits_kernel(const int* values, int* digit_counts, int* sum, gpuprim::stopwatch watch) {
  __shared__ unsigned bins[10];
  __shared__ gpuprim::block_workspace<int, 100> workspace;
  const int value = values[blockIdx.x * blockDim.x + threadIdx.x];

  watch.start();
  const gpuprim::block_histogram digits(bins, 10);
  digits.add(value % 10);
  digits.add_to(digit_counts);
  watch.stop();

  const int block_sum = gpuprim::block_reduce(workspace, value);
  if (threadIdx.x == 0) {
    gpuprim::atomic_update(sum, block_sum);
  }
}

void line_97() {
#line 97 "docs/reference/parts.md"
thrust::device_vector<int> values(300, 17), counts(10), sum(1);
gpuprim::kernel_timer timer(300);
digits_kernel<<<3, 100>>>(values.data().get(), counts.data().get(), sum.data().get(), timer.stopwatch());
assert(timer.summary().threads == 300 && counts[7] == 300 && sum[0] == 5100);
}
}
namespace page_13 {
void line_25() {
#line 25 "docs/reference/reduce.md"
const thrust::device_vector<float> v{3, 9, 4, 9};
assert(gpuprim::reduce(v.begin(), v.end()) == 25);
assert(gpuprim::reduce(v.begin(), v.end(), -INFINITY, gpuprim::maximum{}) == 9);
assert(gpuprim::max_element(v.begin(), v.end()) == v.begin() + 1);
}
}
namespace page_14 {
void line_18() {
#line 18 "docs/reference/scan.md"
thrust::device_vector<float> v{1, 2, 3, 4};
gpuprim::inclusive_scan(v.begin(), v.end(), v.begin());          // 1 3 6 10
gpuprim::exclusive_scan(v.begin(), v.end(), v.begin(), 100.F);   // 100 101 104 110
assert(v[3] == 110);
}
}
namespace page_15 {
void line_25() {
#line 25 "docs/reference/segmented.md"
const thrust::device_vector<float> v{1, 2, 3, 4, 5};
const thrust::device_vector<int> offsets{0, 2, 2, 5};
thrust::device_vector<float> sums(3);
gpuprim::segmented_reduce(v.begin(), v.end(), gpuprim::offset_segments(offsets.begin(), offsets.end()), sums.begin());
assert(sums[0] == 3 && sums[1] == 0 && sums[2] == 12);
}
}
namespace page_16 {
void line_17() {
#line 17 "docs/reference/select.md"
const thrust::device_vector<int> v{4, -1, 0, 9};
thrust::device_vector<int> kept(4);
kept.erase(gpuprim::copy_if(v.begin(), v.end(), kept.begin(), [] __device__(int x) { return x > 0; }), kept.end());
assert(kept.size() == 2 && kept[1] == 9);
}
}
namespace page_17 {
void line_18() {
#line 18 "docs/reference/transform.md"
thrust::device_vector<float> x{1, 2, 3}, y{10, 20, 30};
gpuprim::transform(x.begin(), x.end(), y.begin(), y.begin(), [] __device__(float a, float b) { return 2 * a + b; });
assert(y[2] == 36);
}
}
namespace page_18 {
void line_23() {
#line 23 "docs/reference/transpose.md"
thrust::device_vector<float> in{1, 2, 3, 4, 5, 6}, out(6);
gpuprim::transpose(in.begin(), out.begin(), 2, 3);   // 1 4 2 5 3 6
assert(out[1] == 4);

// The left two columns alone: their rows lie 3 elements apart.
using shape = cuda::std::dextents<int, 2>;
const cuda::std::layout_stride::mapping left(shape(2, 2), cuda::std::array{3, 1});
gpuprim::transpose(cuda::std::mdspan(in.data().get(), left), cuda::std::mdspan(out.data().get(), 2, 2));
assert(out[3] == 5);
}
}
namespace page_19 {
}
namespace page_20 {
}
int main() {
page_2::line_30();
page_2::line_41();
page_2::line_53();
page_8::line_18();
page_9::line_20();
page_10::line_62();
page_10::line_81();
page_11::line_40();
page_12::line_97();
page_13::line_25();
page_14::line_18();
page_15::line_25();
page_16::line_17();
page_17::line_18();
page_18::line_23();
}
