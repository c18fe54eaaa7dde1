// A transpose only moves bits, so all types of one size share their code.
#include "transpose.cuh"

namespace bench {
namespace {

template <class T>
problem typed_transpose_problem(const workload& work, const memory& input) {
  const bool floating = work.type == element::f32 || work.type == element::f64;
  if (!is_for(work, "transpose_in_place")) {
    return transpose_problem_of<T>(work, input, floating);
  }
  problem task = uncontested_transpose<T>(work, input, floating);
  task.in_place = true;
  task.note = "No peer transposes in place.";
  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::transpose_in_place(policy, at.result<T>(), work.rows, work.cols());
  });
  return task;
}

problem transpose_problem(const workload& work) {
  return with_element_type(work.type, [&](auto value) {
    using type = decltype(value);
    using bits =
        std::conditional_t<sizeof(type) == 8, std::uint64_t,
                           std::conditional_t<sizeof(type) == 4, std::uint32_t,
                                              std::conditional_t<sizeof(type) == 2, std::uint16_t, std::uint8_t>>>;
    return typed_transpose_problem<bits>(work, input_for<type>(work, 0, {0, 1, sizeof(type) == 1 ? 256.0 : 32768.0}));
  });
}

const unit transpose_unit("transpose", built_element, transpose_problem);

} // namespace
} // namespace bench
