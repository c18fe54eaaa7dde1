// The single-pass kernel under algorithms that the library does not have, and with its size in device memory.
#include "../support/operands.cuh"
#include "../support/test.cuh"

#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/single_pass/flags.cuh>
#include <gpuprim/single_pass/kernel.cuh>
#include <gpuprim/single_pass/outputs.cuh>

#include <algorithm>
#include <numeric>

using namespace test;

namespace {

namespace frame = gpuprim::detail;

// All that unique_copy needs: the flags are the elements that differ from the one before.
template <class In>
struct first_of_each_run : frame::basic_flags {
  In in;

  template <class Tile>
  __device__ typename Tile::flags of_this_thread(const Tile& tile, storage<Tile>& /*shared*/) const {
    const frame::equal_to equal;
    const bool first_differs = threadIdx.x == 0 && (tile.first == 0 || !equal(in[tile.first - 1], tile.elements[0]));
    return tile.flag_changes(tile.elements, first_differs, equal);
  }
};

template <class In, class Out>
void unique_copy(In in, const frame::device_size& size, Out out, int64_t* count) {
  using output = frame::flagged_output<In, Out, int64_t*>;
  frame::execute(gpuprim::tuned, {}, [&](auto /*strategy*/, frame::gpu_call& call) {
    frame::single_pass<frame::single_pass_tuning, first_of_each_run<In>, output>(call).launch(in, size, {{}, in},
                                                                                              {out, count});
  });
}

void sum_up_to(const int* in, const frame::device_size& size, int* out) {
  using add = frame::combiner<int, frame::plus, true>;
  using output = frame::scan_output<const int*, int*, int, add>;
  frame::execute(gpuprim::tuned, {}, [&](auto /*strategy*/, frame::gpu_call& call) {
    frame::single_pass<frame::single_pass_tuning, frame::no_flags, output>(call).launch(
        in, size, {}, {out, {}, frame::scan_kind::inclusive, add{}});
  });
}

// The input ends where the count says, so reading beyond that is an error under the sanitizers.
template <class Count>
void check_device_size(int64_t most, Count count, int64_t expected_size) {
  INFO("at most ", most, ", and a count of ", +count);
  test::random generator;
  std::vector<int> values = generator.integers<int>(expected_size, 0, 2);
  const buffer<int> in(place::device, values);
  const buffer<Count> on_device(place::device, std::vector<Count>{count});
  const frame::device_size size(most, on_device.begin());

  const buffer<int> sums(place::device, std::vector<int>(most, -1));
  sum_up_to(in.begin(), size, sums.begin());
  std::vector<int> expected(most, -1);
  std::partial_sum(values.begin(), values.end(), expected.begin());
  CHECK_HOLDS(sums, expected);

  values.erase(std::unique(values.begin(), values.end()), values.end());
  const buffer<int> kept(place::device, static_cast<int64_t>(values.size()));
  const buffer<int64_t> kept_count(place::device, 1);
  unique_copy(static_cast<const int*>(in.begin()), size, kept.begin(), kept_count.begin());
  CHECK_HOLDS(kept, values);
  CHECK_HOLDS(kept_count, {static_cast<int64_t>(values.size())});
}

struct tiny_tiles : frame::for_small_inputs<frame::single_pass_tuning> {
  static constexpr int threads = 32;
  static constexpr int bytes_per_thread = 1;
};

struct at_zero_scales : frame::basic_flags {
  template <class Tile>
  __device__ typename Tile::flags of_this_thread(const Tile& tile, storage<Tile>& /*shared*/) const {
    typename Tile::flags heads = 0;
    tile.read(tile.elements, [&](int item, const affine& map) { heads |= (map.scale == 0 ? 1U : 0U) << item; });
    return heads;
  }
};

} // namespace

GPU_TEST("look-back keeps the order over many groups of tiles, wherever the scan restarts") {
  using output = frame::scan_output<const affine*, affine*, affine, compose>;
  test::random generator;
  const int64_t size = sized(30'000, 2'000'000);
  for (const int64_t longest_run : {100, 3000, 20'000, 10'000'000}) {
    CAPTURE(longest_run);
    std::vector<affine> maps = random_maps(generator, size);
    for (std::size_t i = 0; i < maps.size(); i += generator.between(1, longest_run)) {
      maps[i].scale = 0; // such a map forgets all before it, so a restart changes no result
    }
    const buffer<affine> in(place::device, maps);
    const buffer<affine> out(place::device, size);
    frame::execute(gpuprim::tuned, {}, [&](auto /*strategy*/, frame::gpu_call& call) {
      frame::single_pass<tiny_tiles, at_zero_scales, output>(call).launch(
          frame::as_input(in.begin()), size, {}, {out.begin(), {}, frame::scan_kind::inclusive, {}});
    });
    CHECK_HOLDS(out, serial_inclusive_scan<affine>(maps, compose{}));
  }
}

GPU_TEST("a single pass ends where a count in device memory says") {
  const int64_t most = sized(40'000, 3'000'000);
  for (const int64_t count :
       {int64_t{0}, int64_t{1}, int64_t{6'656}, int64_t{13'312}, int64_t{13'313}, most - 1, most}) {
    check_device_size(most, count, count);
  }
  check_device_size(5, 3, 3);
  check_device_size(5, 0, 0);
}

GPU_TEST("that count may be any integer, and is clamped to the range") {
  check_device_size<std::int8_t>(30'000, -1, 0);
  check_device_size<std::uint8_t>(30'000, 255, 255);
  check_device_size<std::uint16_t>(30'000, 40'000, 30'000);
  check_device_size<int>(30'000, INT32_MIN, 0);
  check_device_size<std::uint64_t>(30'000, UINT64_MAX, 30'000);
}
