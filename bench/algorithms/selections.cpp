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

  const auto add = [&](const char* name) -> algorithm& {
    algorithm& added = all.add(name, "unique_and_partition", {element::i32});
    added.default_type = element::i32;
    added.makes_own_data = true;
    return added;
  };
  algorithm& unique = add("unique_copy");
  unique.has_keys = true;
  for (const int64_t length : {1, 4, 256}) {
    workload work = unique.sized(element::i32, 1 << 27);
    work.length = length;
    unique.add_row(work, {{"CUB", 1.15}});
  }
  algorithm& partition = add("partition_copy");
  partition.has_predicate = true;
  workload half = partition.sized(element::i32, 1 << 27);
  half.keep = 50;
  partition.add_row(half, {{"CUB", 1.15}});
}

const registration selections_registration(describe_selections);

} // namespace
} // namespace bench
