#include "algorithm.hpp"

#include <tuple>
#include <utility>

namespace bench {
namespace {

const registration* last_registration = nullptr;

} // namespace

workload algorithm::sized(element type, int64_t size, variation twist) const {
  workload work;
  work.kind = this;
  work.type = type;
  work.size = size;
  work.twist = twist;
  return work;
}

workload algorithm::large(element type, variation twist) const {
  return sized(type, gibibyte / bytes_of(type) / (twist == variant::affine ? 2 : 1), twist);
}

void algorithm::add_large_rows(std::initializer_list<element> row_types, const goals& aims) {
  for (const element type : row_types) {
    add_row(large(type), aims);
  }
}

algorithm& catalogue::add(const std::string& name, const std::string& file, const std::vector<element>& types) {
  algorithm& added = algorithms.emplace_back();
  added.name = name;
  added.file = file;
  added.types = types;
  added.default_type = types.empty() ? element::f32 : types.front();
  return added;
}

registration::registration(void (*describe)(catalogue&)) noexcept
    : describe_(describe), next_(std::exchange(last_registration, this)) {}

const std::list<algorithm>& all_algorithms() {
  static catalogue all;
  if (all.algorithms.empty()) {
    for (const registration* file = last_registration; file != nullptr; file = file->next_) {
      file->describe_(all);
    }
    const auto place_of = [](const algorithm& one) {
      return std::tuple(one.default_rank == 0, one.default_rank, one.name);
    };
    all.algorithms.sort([&](const algorithm& a, const algorithm& b) { return place_of(a) < place_of(b); });
  }
  return all.algorithms;
}

const algorithm& algorithm_named(std::string_view name) {
  std::string known;
  for (const algorithm& candidate : all_algorithms()) {
    if (candidate.name == name) {
      return candidate;
    }
    known += (known.empty() ? "" : ", ") + candidate.name;
  }
  throw usage_error("unknown primitive \"" + std::string(name) + "\"; choose from " + known);
}

} // namespace bench
