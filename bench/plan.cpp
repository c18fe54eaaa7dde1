#include "plan.hpp"

#include "machine.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bench {
namespace {

constexpr int64_t default_bins = 256;
constexpr int64_t default_channels = 3;
constexpr int64_t default_length = 256;
constexpr int64_t default_keep = 50;
constexpr int64_t default_top = 100;
constexpr int64_t mebibyte = int64_t{1} << 20;

int64_t squarest_rows(int64_t size) {
  auto rows = std::max<int64_t>(1, std::llround(std::sqrt(static_cast<double>(size))));
  while (size % rows != 0) {
    --rows;
  }
  return rows;
}

int64_t default_bytes(const algorithm& kind) {
  int64_t bytes = has_gpu() ? 1024 * mebibyte : 16 * mebibyte;
  while (bytes * (kind.copies + 1) > available_bytes()) {
    bytes /= 4;
  }
  return bytes;
}

void require_fits(const workload& work) {
  constexpr int64_t bytes_per_bin = 32; // counts, their reference, and the peers' edges
  const int64_t needed =
      work.bytes() * work.kind->copies + work.bins * std::max<int64_t>(work.channels, 1) * bytes_per_bin;
  if (needed > available_bytes()) {
    throw usage_error("the data is too large for " + std::string(has_gpu() ? "the GPU" : "this machine") + ": " +
                      work.kind->name + " of " + std::to_string(work.size) + " " + name_of(work.type) + " needs " +
                      std::to_string(needed / mebibyte) + " MiB, and there are " +
                      std::to_string(available_bytes() / mebibyte));
  }
}

element choose_type(const algorithm& kind, std::optional<element> wanted) {
  const std::vector<element>& types = kind.types;
  if (wanted && !types.empty() && std::count(types.begin(), types.end(), *wanted) == 0) {
    std::string known = name_of(types.front());
    for (std::size_t i = 1; i < types.size(); ++i) {
      known += (i + 1 < types.size() ? ", " : " and ") + name_of(types[i]);
    }
    throw usage_error(kind.name + " is timed on " + known + " only, not on " + name_of(*wanted));
  }
  return wanted.value_or(kind.default_type);
}

[[noreturn]] void doubt_shape(const input_file& file, const std::string& doubt) {
  std::string shape;
  for (const int64_t side : file.shape) {
    shape += (shape.empty() ? "" : " x ") + std::to_string(side);
  }
  throw usage_error(file.path + ": its shape is " + shape + ", " + doubt);
}

// Channels are interleaved, so they are an array's last axis. A grey image has no such axis.
int64_t choose_channels(const options& chosen, const std::optional<input_file>& file) {
  constexpr int64_t most_colours = 4;
  if (!file || file->shape.size() < 2) {
    return chosen.channels.value_or(default_channels);
  }
  const int64_t last = file->shape.back();
  if (file->shape.size() == 2) {
    return chosen.channels.value_or(last > 0 && last <= most_colours ? last : 1);
  }
  const int64_t planes = file->shape[file->shape.size() - 3];
  const bool seems_planar = chosen.channels ? *chosen.channels == planes && planes != last && planes > 1
                                            : planes <= most_colours && last > most_colours;
  if (seems_planar) {
    doubt_shape(*file, "which looks like channels first, but image_histogram is timed with them last. Save "
                       "np.moveaxis(image, -3, -1), or give --channels " +
                           std::to_string(last) + " if they are last, or 1 for grey");
  }
  return chosen.channels.value_or(last);
}

// An array's first axes make the batch, the next gives the rows, and all others the columns.
int64_t rows_in(const input_file& file, int64_t batch) {
  std::size_t axis = 0;
  int64_t matrices = 1;
  while (matrices < batch && axis + 2 < file.shape.size()) {
    matrices *= file.shape[axis++];
  }
  if (matrices != batch) {
    doubt_shape(file, "which does not start with a batch of " + std::to_string(batch) + "; give each matrix's --shape");
  }
  return file.shape[axis];
}

std::vector<int64_t> choose_extents(const workload& work, const options& chosen,
                                    const std::optional<input_file>& file) {
  const int64_t rows = squarest_rows(work.size);
  std::vector<int64_t> extents =
      chosen.shape.value_or(file && file->shape.size() > 1 ? file->shape : std::vector{rows, work.size / rows});
  if (extents.size() > most_extents || work.size == 0) {
    throw usage_error(work.kind->name + " is timed on arrays that have elements, and at most " +
                      std::to_string(most_extents) + " axes");
  }
  return extents;
}

// By default the first axis; for a permute all of them, reversed.
std::vector<int64_t> choose_axes(const workload& work, const options& chosen) {
  const auto rank = static_cast<int64_t>(work.extents.size());
  std::vector<int64_t> usual(is_for(work, "permute") ? rank : 1);
  std::iota(usual.rbegin(), usual.rend(), 0);
  std::vector<int64_t> axes;
  for (const int64_t axis : chosen.axes.value_or(usual)) {
    if (axis < -rank || axis >= rank || std::count(axes.begin(), axes.end(), (axis + rank) % rank) > 0) {
      throw usage_error("--axes has " + std::to_string(axis) + ", which is repeated or not among the " +
                        std::to_string(rank) + " axes of the shape");
    }
    axes.push_back((axis + rank) % rank);
  }
  if (axes.size() != usual.size() && !is_for(work, "reduce_along")) {
    throw usage_error("--axes names " + std::to_string(axes.size()) + ", but " + work.kind->name + " takes " +
                      std::to_string(usual.size()));
  }
  return axes;
}

// The parts of a workload that do not depend on its size.
workload describe_one(const algorithm& kind, const options& chosen, const std::optional<input_file>& file) {
  if (file && (kind.makes_own_data || kind.has_values)) {
    throw usage_error(kind.name + (kind.has_values ? " needs both keys and values" : " makes its own data") +
                      ", so it does not go with --input");
  }
  workload work;
  work.kind = &kind;
  work.type = choose_type(kind, file ? file->type : chosen.type);
  work.spread = kind.makes_own_data ? distribution::uniform : chosen.spread.value_or(distribution::uniform);
  work.bins = kind.has_bins ? chosen.bins.value_or(default_bins) : 0;
  work.batch = kind.has_batch ? chosen.batch.value_or(1) : 1;
  work.keep = kind.has_predicate ? chosen.keep.value_or(default_keep) : 0;
  if (kind.has_channels) {
    work.channels = choose_channels(chosen, file);
  }
  if (kind.has_segments || kind.has_keys) {
    work.cut = chosen.cut.value_or(segmentation::offsets);
    work.length = work.cut == segmentation::mixed ? 0 : chosen.length.value_or(default_length);
  }
  return work;
}

workload plan_one(const algorithm& kind, const options& chosen, const std::optional<input_file>& file) {
  workload work = describe_one(kind, chosen, file);
  const int64_t layers = work.batch * std::max<int64_t>(work.channels, 1); // each of --shape
  if (chosen.shape) {
    if (chosen.shape->size() != 2 && !kind.has_axes) {
      throw usage_error("--shape is not rows and columns like 4096x3, which " + kind.name + " takes");
    }
    work.size = static_cast<int64_t>(
        std::accumulate(chosen.shape->begin(), chosen.shape->end(), std::uint64_t{1}, std::multiplies<>{}));
    if (work.size > (int64_t{1} << 56) / layers) {
      throw usage_error("--shape is too large for " + std::to_string(layers) + " of it");
    }
    work.size *= layers;
  } else {
    work.size = file ? file->size : chosen.size.value_or(default_bytes(kind) / bytes_of(work.type)) / layers * layers;
  }
  if (file && work.size != file->size) {
    throw usage_error(file->path + ": holds " + std::to_string(file->size) + " elements, but --shape has " +
                      std::to_string(work.size));
  }
  if (file && work.size % layers != 0) {
    throw usage_error(file->path + ": its " + std::to_string(file->size) + " elements do not divide into " +
                      std::to_string(layers) + " channels or matrices");
  }
  require_fits(work);
  work.top = kind.has_top ? chosen.top.value_or(std::min(default_top, work.size)) : 0;
  if (work.top > work.size) {
    throw usage_error("--top is " + std::to_string(work.top) + ", but there are only " + std::to_string(work.size) +
                      " elements");
  }
  if (!kind.types.empty() && work.size > INT32_MAX) {
    throw usage_error(kind.name + " is timed on at most " + std::to_string(INT32_MAX) + " elements, as its peers are");
  }

  if (kind.has_axes) {
    work.extents = choose_extents(work, chosen, file);
    work.axes = choose_axes(work, chosen);
  } else if (kind.has_matrix && chosen.shape) {
    work.rows = chosen.shape->front();
  } else if (kind.has_matrix) {
    work.rows = file && file->shape.size() > 1 ? rows_in(*file, work.batch) : squarest_rows(work.size / layers);
  }
  return work;
}

} // namespace

std::optional<input_file> open_chosen_input(const options& chosen) {
  return chosen.input ? std::optional(open_input(*chosen.input, chosen.type, chosen.raw)) : std::nullopt;
}

std::vector<workload> plan_workloads(const options& chosen, const std::optional<input_file>& file) {
  std::vector<const algorithm*> kinds = chosen.algorithms;
  for (const algorithm& kind : all_algorithms()) {
    if (chosen.algorithms.empty() && kind.default_rank > 0) {
      kinds.push_back(&kind);
    }
  }
  std::vector<workload> plan;
  plan.reserve(kinds.size());
  for (const algorithm* const kind : kinds) {
    plan.push_back(plan_one(*kind, chosen, file));
  }
  return plan;
}

} // namespace bench
