#include "plan.hpp"

#include "machine.hpp"

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

constexpr int64_t default_bins = 256;
constexpr int64_t mebibyte = int64_t{1} << 20;

int64_t squarest_rows(int64_t size) {
  auto rows = std::max<int64_t>(1, std::llround(std::sqrt(static_cast<double>(size))));
  while (size % rows != 0) {
    --rows;
  }
  return rows;
}

// The operands, and as much again for measuring the limit.
int64_t copies_needed(primitive kind) {
  return kind == primitive::transform ? 6 : kind == primitive::scan || kind == primitive::transpose ? 4 : 2;
}

int64_t default_bytes(primitive kind) {
  int64_t bytes = has_gpu() ? 1024 * mebibyte : 16 * mebibyte;
  while (bytes * (copies_needed(kind) + 1) > available_bytes()) {
    bytes /= 4;
  }
  return bytes;
}

void require_fits(const workload& work) {
  constexpr int64_t bytes_per_bin = 32; // counts, their reference, and the peers' edges
  const int64_t needed = work.bytes() * copies_needed(work.kind) + work.bins * bytes_per_bin;
  if (needed > available_bytes()) {
    throw usage_error("the data is too large for " + std::string(has_gpu() ? "the GPU" : "this machine") + ": " +
                      name_of(work.kind) + " of " + std::to_string(work.size) + " " + name_of(work.type) + " needs " +
                      std::to_string(needed / mebibyte) + " MiB, and there are " +
                      std::to_string(available_bytes() / mebibyte));
  }
}

workload plan_one(primitive kind, const options& chosen, const std::optional<input_file>& file) {
  workload work;
  work.kind = kind;
  work.type = file ? file->type : chosen.type.value_or(kind == primitive::histogram ? element::u8 : element::f32);
  work.spread = chosen.spread.value_or(distribution::uniform);
  work.bins = kind == primitive::histogram ? chosen.bins.value_or(default_bins) : 0;
  if (chosen.shape) {
    work.size = chosen.shape->rows * chosen.shape->cols;
  } else {
    work.size = file ? file->size : chosen.size.value_or(default_bytes(kind) / bytes_of(work.type));
  }
  if (file && work.size != file->size) {
    throw usage_error(file->path + ": holds " + std::to_string(file->size) + " elements, but --shape has " +
                      std::to_string(work.size));
  }
  require_fits(work);

  if (kind == primitive::transpose && chosen.shape) {
    work.rows = chosen.shape->rows;
  } else if (kind == primitive::transpose) { // an array's first axis gives the rows, and all others the columns
    work.rows = file && file->shape.size() > 1 ? file->shape.front() : squarest_rows(work.size);
  }
  return work;
}

} // namespace

std::vector<workload> plan_workloads(const options& chosen, const std::optional<input_file>& file) {
  std::vector<primitive> kinds = chosen.primitives;
  if (kinds.empty()) {
    kinds = {primitive::transform, primitive::reduce, primitive::scan, primitive::histogram, primitive::transpose};
  }
  std::vector<workload> plan;
  plan.reserve(kinds.size());
  for (const primitive kind : kinds) {
    plan.push_back(plan_one(kind, chosen, file));
  }
  return plan;
}

} // namespace bench
