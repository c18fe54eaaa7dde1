#include "../support/operands.cuh"
#include "../support/test.cuh"

#include <gpuprim/reduce.cuh>
#include <gpuprim/transpose.cuh>

using namespace test;

namespace {

// With `panels`, a small matrix is cut as a large one would be.
template <class T, class Policy>
void check_in_place(const Policy& policy, place where, test::random& generator, int64_t rows, int64_t cols,
                    int panels = 0) {
  INFO(rows, " x ", cols, " of ", sizeof(T), " bytes, panels ", panels);
  const auto matrix = generator.any_bits<T>(rows * cols);
  const buffer<T> data(where, matrix, generator.misalignment());
  if (panels > 0) {
    gpuprim::detail::execute(policy, {}, [&](auto strategy, auto& call) {
      gpuprim::detail::transpose_by_panels(strategy, call, data.begin(), {rows, cols}, panels);
    });
  } else {
    CHECK(gpuprim::transpose_in_place(policy, data.begin(), rows, cols) == data.end());
  }
  CHECK_HOLDS(data, serial_transpose(matrix, rows, cols));
}

template <class T, class Policy>
void check_shapes_in_place(const Policy& policy, place where) {
  test::random generator;
  for (const int64_t side :
       {int64_t{0}, int64_t{1}, int64_t{2}, int64_t{33}, int64_t{128}, int64_t{132}, sized(260, 2051)}) {
    check_in_place<T>(policy, where, generator, side, side);
  }
  for (int i = 0; i < sized(2, 12); ++i) {
    const int64_t elements = sized(5000, 9'000'000);
    const int64_t rows = generator.size_up_to(elements);
    check_in_place<T>(policy, where, generator, rows, generator.between(1, elements / rows));
  }
  const int shapes[][3] = {{3, 1001, 16}, {64, 128, 4}, {37, 53, 7}, {31, 70, 32}, {2, 5120, 2}};
  for (const auto& [rows, cols, panels] : shapes) {
    check_in_place<T>(policy, where, generator, rows, cols, panels);
    check_in_place<T>(policy, where, generator, cols, rows, panels);
  }
}

} // namespace

POLICY_TEST("transpose_in_place is right for every shape, element size and alignment") {
  check_shapes_in_place<std::uint8_t>(policy, where);
  check_shapes_in_place<record<unsigned, 3>>(policy, where);
}

POLICY_TEST("transpose_in_place refuses a bad shape or pointer") {
  const buffer<std::uint8_t> data(where, 6);
  CHECK_REFUSED("rows is -2", gpuprim::transpose_in_place(policy, data.begin(), -2, 3));
  CHECK_REFUSED("overflows", gpuprim::transpose_in_place(policy, data.begin(), INT64_MAX, 3));
  CHECK_REFUSED("data is a null pointer",
                gpuprim::transpose_in_place(policy, static_cast<std::uint8_t*>(nullptr), 2, 3));
  CHECK(data.is_untouched());
}

#ifdef GPUPRIM_ON_EXECUTOR // where AddressSanitizer watches
GPU_TEST("the host constructs the scratch of types that own memory") {
  const std::string longer(40, 'x');
  std::vector<std::string> words{"a", longer, "c", "d", "e", "f"};
  gpuprim::transpose_in_place(gpuprim::host, words.begin(), 2, 3);
  CHECK(words == std::vector<std::string>{"a", "d", longer, "e", "c", "f"});
  CHECK(*gpuprim::max_element(gpuprim::host, words.begin(), words.end()) == longer);
}
#endif
