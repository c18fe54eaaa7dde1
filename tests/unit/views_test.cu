// The mdspan forms of transpose and histogram.
#include "../support/test.cuh"

#include <gpuprim/histogram.cuh>
#include <gpuprim/transpose.cuh>

#include <cuda/std/mdspan>

#include <array>

using namespace test;

namespace {

using three_axes = std::array<int64_t, 3>;

struct layout {
  three_axes extents;
  three_axes strides{};

  // Axes are named from the slowest to the fastest, and each but the slowest is followed by its padding.
  layout(three_axes given, std::array<int, 3> order, three_axes padding) : extents(given) {
    int64_t stride = 1 + padding[2];
    for (int i = 2; i >= 0; --i) {
      strides[order[i]] = stride;
      stride = stride * extents[order[i]] + (i > 0 ? padding[i - 1] : 0);
    }
  }

  [[nodiscard]] int64_t at(int64_t i, int64_t j, int64_t k) const {
    return i * strides[0] + j * strides[1] + k * strides[2];
  }
  [[nodiscard]] int64_t span() const { return at(extents[0] - 1, extents[1] - 1, extents[2] - 1) + 1; }

  template <class T>
  auto over(T* data) const {
    using shape = cuda::std::dextents<int64_t, 3>;
    const cuda::std::layout_stride::mapping<shape> mapping(
        shape(extents[0], extents[1], extents[2]), cuda::std::array<int64_t, 3>{strides[0], strides[1], strides[2]});
    return cuda::std::mdspan<T, shape, cuda::std::layout_stride>(data, mapping);
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (int64_t n = 0; n < extents[0] * extents[1] * extents[2]; ++n) {
      visit(n / extents[2] / extents[1], n / extents[2] % extents[1], n % extents[2]);
    }
  }
};

template <class T, class Policy>
void check_transpose(const Policy& policy, place where, test::random& generator, const layout& from, const layout& to) {
  INFO(from.extents[0], " x ", from.extents[1], " x ", from.extents[2], " of ", sizeof(T), " bytes, pitches ",
       from.strides[1], " and ", to.strides[1]);
  const auto values = generator.any_bits<T>(from.span());
  auto expected = generator.any_bits<T>(to.span());
  const buffer<T> in(where, values, generator.misalignment());
  const buffer<T> out(where, expected, generator.misalignment());
  gpuprim::transpose(policy, from.over(static_cast<const T*>(in.begin())), to.over(out.begin()));
  from.for_each([&](int64_t b, int64_t r, int64_t c) { expected[to.at(b, c, r)] = values[from.at(b, r, c)]; });
  CHECK_HOLDS(out, expected);
}

template <class T, class Policy>
void check_batches(const Policy& policy, place where) {
  test::random generator;
  const auto padding = [&] { return three_axes{generator.between(0, 1) * 24, generator.misalignment(), 0}; };
  // With small sizes, these have just enough tiles for tuned to choose by shape.
  for (const three_axes& shape : {three_axes{1, 1, 1}, three_axes{3, 7, 5}, three_axes{sized(1100, 70'000), 3, 4},
                                  three_axes{sized(260, 2000), 20, 33}, three_axes{3, 3, sized(5600, 200'001)},
                                  three_axes{2, sized(8300, 300'000), 5}, three_axes{2, 1, 9000},
                                  three_axes{sized(2, 9), sized(70, 1300), 801}}) {
    const three_axes turned{shape[0], shape[2], shape[1]};
    check_transpose<T>(policy, where, generator, {shape, {0, 1, 2}, {}}, {turned, {0, 1, 2}, {}});
    check_transpose<T>(policy, where, generator, {shape, {0, 1, 2}, padding()}, {turned, {0, 1, 2}, padding()});
  }
}

template <class T, class Policy, class Bins>
void check_image(const Policy& policy, place where, test::random& generator, const layout& image, const Bins& bins) {
  INFO(image.extents[0], " x ", image.extents[1], " x ", image.extents[2], ", strides ", image.strides[0], ", ",
       image.strides[1], ", ", image.strides[2]);
  const auto samples = generator.integers<T>(image.span(), 0, 255);
  std::vector<int> expected(image.extents[2] * bins.count());
  image.for_each([&](int64_t row, int64_t col, int64_t channel) {
    if (const int64_t bin = bins(samples[image.at(row, col, channel)]); bin >= 0) {
      ++expected[channel * bins.count() + bin];
    }
  });
  const buffer<T> in(where, samples, generator.misalignment());
  const buffer<int> counts(where, static_cast<int64_t>(expected.size()));
  CHECK(gpuprim::histogram(policy, image.over(in.begin()), bins, counts.begin()) == counts.end());
  CHECK_HOLDS(counts, expected);
}

template <class T, class Policy, class Bins>
void check_images(const Policy& policy, place where, const Bins& bins) {
  test::random generator;
  const int64_t rows = sized(9, 701);
  const int64_t cols = sized(61, 1001);
  for (const int64_t channels : {1, 3, 4, 7}) {
    const three_axes shape{rows, cols, channels};
    check_image<T>(policy, where, generator, {shape, {0, 1, 2}, {}}, bins);
    check_image<T>(policy, where, generator, {shape, {0, 1, 2}, {generator.between(1, 40), 0, 0}}, bins); // a region
  }
  const three_axes rgb{rows, cols, 3};
  check_image<T>(policy, where, generator, {rgb, {0, 1, 2}, {0, 1, 0}}, bins);  // without its alpha
  check_image<T>(policy, where, generator, {rgb, {2, 0, 1}, {5, 3, 0}}, bins);  // in planes
  check_image<T>(policy, where, generator, {rgb, {1, 0, 2}, {}}, bins);         // by columns
  check_image<T>(policy, where, generator, {rgb, {0, 1, 2}, {1, 70, 0}}, bins); // pixels far apart
  check_image<T>(policy, where, generator, {rgb, {0, 2, 1}, {0, 0, 1}}, bins);  // no two samples side by side
}

} // namespace

POLICY_TEST("transpose takes batches, and leaves padding alone") {
  check_batches<std::uint8_t>(policy, where);
  check_batches<float>(policy, where);
}

POLICY_TEST("transpose takes any order of strides") {
  test::random generator;
  const three_axes shape{3, sized(17, 300), sized(35, 500)};
  const three_axes turned{shape[0], shape[2], shape[1]};
  const std::array<int, 3> orders[] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {2, 0, 1}};
  for (const auto& from : orders) {
    for (const auto& to : orders) {
      check_transpose<float>(policy, where, generator, {shape, from, {0, 0, generator.between(0, 3) / 3}},
                             {turned, to, {}});
    }
  }
}

POLICY_TEST("transpose takes an input that repeats along an axis") {
  test::random generator;
  const three_axes shape{3, sized(70, 900), 101};
  for (int repeated = 0; repeated < 3; ++repeated) {
    layout from{shape, {0, 1, 2}, {}};
    from.strides[repeated] = 0;
    check_transpose<float>(policy, where, generator, from, {{shape[0], shape[2], shape[1]}, {0, 1, 2}, {}});
    check_image<float>(policy, where, generator, from, gpuprim::index_bins(200));
  }
}

HOST_TEST("axes merge where they are contiguous in every operand, at any rank") {
  using gpuprim::detail::axis_list;
  const auto text_of = [](const auto& axes) {
    std::string text;
    for (const auto& along : axes) {
      text += std::to_string(along.extent) + "x" + std::to_string(along.stride) + " ";
    }
    return text;
  };
  const std::vector<char> memory(720);
  const cuda::std::mdspan<const char, cuda::std::dextents<int, 6>, cuda::std::layout_left> six(memory.data(), 2, 3, 1,
                                                                                               4, 5, 6);
  axis_list<6> axes = gpuprim::detail::checked_view<6>("six", six).axes;
  CHECK(gpuprim::detail::merge_axes(axes) == 5);
  CHECK(text_of(axes) == "1x0 2x1 3x2 4x6 5x24 6x120 ");
  gpuprim::detail::sort_axes(axes);
  CHECK(gpuprim::detail::merge_axes(axes) == 1);
  CHECK(text_of(axes) == "1x0 1x0 1x0 1x0 1x0 720x1 ");

  axis_list<4> dense{{{2, 60}, {3, 20}, {4, 5}, {5, 1}}};
  axis_list<4> padded{{{2, 72}, {3, 24}, {4, 5}, {5, 1}}};
  CHECK(gpuprim::detail::merge_axes(dense, padded) == 2);
  CHECK(text_of(dense) == "1x0 1x0 6x20 20x1 ");
  CHECK(text_of(padded) == "1x0 1x0 6x24 20x1 ");

  axis_list<2> single{};
  CHECK(gpuprim::detail::merge_axes(single) == 0);
}

POLICY_TEST("one block of a matrix may be transposed into its neighbour, but not into itself") {
  using shape = cuda::std::dextents<int, 2>;
  const buffer<float> matrix(where, std::vector<float>{1, 2, 0, 0, 3, 4, 0, 0});
  const auto block = [&](int left, int rows, int cols, int pitch = 4) {
    return cuda::std::mdspan(matrix.begin() + left,
                             cuda::std::layout_stride::mapping(shape(rows, cols), cuda::std::array{pitch, 1}));
  };
  CHECK_REFUSED("overlaps in", gpuprim::transpose(policy, block(0, 2, 2), block(1, 2, 2)));
  CHECK_REFUSED("out is 1 x 2, which is not the transpose of in, 2 x 2",
                gpuprim::transpose(policy, block(0, 2, 2), block(2, 1, 2)));
  CHECK_REFUSED("overlaps itself", gpuprim::transpose(policy, block(0, 2, 2), block(2, 2, 2, 1)));
  CHECK_REFUSED("in is a null pointer",
                gpuprim::transpose(policy, cuda::std::mdspan<float, shape>(nullptr, 2, 2), block(2, 2, 2)));
  gpuprim::transpose(policy, block(0, 0, 2), block(0, 2, 0));
  gpuprim::transpose(policy, block(0, 2, 2), block(2, 2, 2));
  CHECK_HOLDS(matrix, {1, 2, 1, 3, 3, 4, 2, 4});
}

POLICY_TEST("an image gets one histogram for each channel, whatever its strides") {
  check_images<std::uint8_t>(policy, where, gpuprim::index_bins(200));
  check_images<float>(policy, where, gpuprim::index_bins(200));
}

GPU_POLICY_TEST("an image's bins need not fit in shared memory") {
  test::random generator;
  for (const int64_t bins : {sized(6000, 30'000), sized(60'000, 200'000)}) {
    check_image<float>(policy, where, generator, {{sized(3, 500), 501, 3}, {0, 1, 2}, {7, 0, 0}},
                       gpuprim::index_bins(bins));
  }
}

POLICY_TEST("a grey image has two dimensions, may be empty, and may be added") {
  using grey = cuda::std::mdspan<const float, cuda::std::dextents<int, 2>>;
  const buffer<float> in(where, std::vector<float>{0, 1, 1, 5});
  const buffer<int> counts(where, 2);
  const gpuprim::index_bins bins(2);
  CHECK_REFUSED("overlaps image",
                gpuprim::histogram(policy, grey(in.begin(), 2, 2), bins, reinterpret_cast<int*>(in.begin())));
  gpuprim::histogram(policy, grey(nullptr, 0, 2), bins, counts.begin());
  CHECK_HOLDS(counts, {0, 0});
  for (int i = 0; i < 2; ++i) {
    gpuprim::histogram_add(policy, grey(in.begin(), 2, 2), bins, counts.begin());
  }
  CHECK_HOLDS(counts, {2, 4});
}
