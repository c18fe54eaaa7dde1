// The algorithms that take a predicate.
#include "../algorithm.hpp"

namespace bench {
namespace {

void describe_selections(catalogue& all) {
  const auto describe = [&](const char* name, std::initializer_list<int64_t> kept_percents, const goals& aims) {
    algorithm& added = all.add(name, "selection", {element::f32});
    added.has_predicate = true;
    for (const int64_t percent : kept_percents) {
      workload work = added.sized(element::f32, 1 << 27);
      work.keep = percent;
      added.add_row(work, aims);
    }
  };
  describe("copy_if", {1, 50, 99}, {{"CUB", 1.15}});
  describe("unordered_copy_if", {50}, {});
  describe("transform_if", {50}, {});
  describe("count_if", {50}, {});
}

const registration selections_registration(describe_selections);

} // namespace
} // namespace bench
