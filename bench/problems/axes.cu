// The calls along axes, on the types that the tool offers.
#include "axes.cuh"

#include "samples.cuh"

namespace bench {
namespace {

problem axes_problem(const workload& work) {
  if (work.type == element::u8) {
    return permute_problem<std::uint8_t>(work, input_for<std::uint8_t>(work));
  }
  if (work.type == element::f16) {
    const memory halves = input_for<__half>(work);
    return is_for(work, "permute") ? permute_problem<std::uint16_t>(work, halves)
                                   : reduce_along_problem<__half, float>(work, halves);
  }
  const memory floats = input_for<float>(work);
  if (is_for(work, "permute")) {
    return permute_problem<std::uint32_t>(work, floats);
  }
  if (is_for(work, "max_element_along")) {
    return max_element_along_problem<float>(work, floats);
  }
  return is_for(work, "scan_along") ? scan_along_problem<float>(work, floats)
                                    : reduce_along_problem<float, float>(work, floats);
}

const unit axes_unit("axes", {}, axes_problem);

} // namespace
} // namespace bench
