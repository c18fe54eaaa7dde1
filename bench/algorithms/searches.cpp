// Searches, merges and set operations. A plain run of the last times a union.
#include "searches.hpp"

#include "../algorithm.hpp"

namespace bench {
namespace {

void describe_searches(catalogue& all) {
  const auto add = [&](const char* name) -> algorithm& {
    algorithm& added = all.add(name, "searches", {element::i32});
    added.default_type = element::i32;
    added.makes_own_data = true;
    return added;
  };

  algorithm& find = add("find_if");
  find.has_predicate = true;
  for (const int64_t percent : {1, 50, 100}) {
    workload work = find.large(element::i32);
    work.keep = percent;
    find.add_row(work, of_peer(1));
  }

  algorithm& bounds = add("lower_bound");
  bounds.makes_own_data = false;
  bounds.has_bins = true;
  const auto add_table = [&](int64_t length, distribution spread, double ratio) {
    workload work = bounds.sized(element::i32, 1 << 26);
    work.bins = length;
    work.spread = spread;
    bounds.add_row(work, {{"Thrust", ratio}});
  };
  add_table(1000, distribution::uniform, 2);
  add_table(1 << 20, distribution::uniform, 1.5);
  add_table(1 << 26, distribution::uniform, 1.2);
  add_table(1 << 26, distribution::sorted, 3);

  algorithm& merge = add("merge");
  merge.add_row(merge.sized(element::i32, 1 << 27), of_peer(1));

  algorithm& sets = add("set_operation");
  for (const variation& call : set_operations) {
    sets.add_row(sets.sized(element::i32, 1 << 27, call), of_peer(0.98));
  }
}

const registration searches_registration(describe_searches);

} // namespace
} // namespace bench
