// Sorts of keys with values.
#include "sort.cuh"

namespace bench {
namespace {

problem pairs_to_sort(const workload& work) {
  return work.type == element::u32   ? sort_by_key_problem<std::uint32_t>(work)
         : work.type == element::u64 ? sort_by_key_problem<std::uint64_t>(work)
                                     : sort_by_key_problem<float>(work);
}

const unit sort_by_key_unit("sort_by_key", {}, pairs_to_sort);

} // namespace
} // namespace bench
