#include "counters.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace bench {
namespace {

struct summed_metric {
  const char* name;
  double counters::* total;
};

constexpr std::array<summed_metric, 9> summed_metrics{{
    {"l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum", &counters::load_requests},
    {"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", &counters::load_sectors},
    {"l1tex__t_requests_pipe_lsu_mem_global_op_st.sum", &counters::store_requests},
    {"l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", &counters::store_sectors},
    {"dram__bytes.sum", &counters::dram_bytes},
    {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum", &counters::bank_conflicts},
    {"lts__t_sectors_srcunit_tex_op_atom.sum", &counters::global_atomics},
    {"lts__t_sectors_srcunit_tex_op_red.sum", &counters::global_atomics},
    {"smsp__inst_executed_op_shared_atom.sum", &counters::shared_atomics},
}};
constexpr const char* duration_metric = "gpu__time_duration.sum";
constexpr const char* occupancy_metric = "sm__warps_active.avg.pct_of_peak_sustained_active";

struct kernel_record {
  std::string name;
  std::map<std::string, double> metrics;

  [[nodiscard]] double operator[](const std::string& metric) const {
    const auto found = metrics.find(metric);
    return found != metrics.end() ? found->second : NAN;
  }
};

std::vector<std::string> quoted_fields(const std::string& line) {
  std::vector<std::string> fields;
  std::istringstream text(line);
  for (std::string field; text >> std::quoted(field, '"', '\0'); text.ignore()) {
    fields.push_back(field);
  }
  return fields;
}

// Each line after the heading holds one metric of one kernel.
std::map<int, kernel_record> kernels_in(const std::vector<std::vector<std::string>>& lines) {
  std::map<int, kernel_record> kernels;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const auto field = [&](const char* column) {
      return lines[i].at(std::find(lines[0].begin(), lines[0].end(), column) - lines[0].begin());
    };
    std::string digits = field("Metric Value");
    digits.erase(std::remove(digits.begin(), digits.end(), ','), digits.end());
    kernel_record& kernel = kernels[std::stoi(field("ID"))];
    kernel.name = field("Kernel Name");
    if (double value = 0; std::istringstream(digits) >> value) {
      kernel.metrics[field("Metric Name")] = value;
    }
  }
  return kernels;
}

counters total_of(const std::vector<kernel_record>& kernels) {
  counters total;
  double time = 0;
  for (const kernel_record& kernel : kernels) {
    ++total.kernels;
    for (const summed_metric& metric : summed_metrics) {
      total.*metric.total += kernel[metric.name];
    }
    time += kernel[duration_metric];
    total.occupancy += kernel[occupancy_metric] / 100 * kernel[duration_metric];
  }
  total.occupancy = time != 0 ? total.occupancy / time : 0;
  return total;
}

} // namespace

std::string metric_names() {
  std::string names = std::string(duration_metric) + ',' + occupancy_metric;
  for (const summed_metric& metric : summed_metrics) {
    names += std::string(",") + metric.name;
  }
  return names;
}

std::map<std::string, counters> parse_profile(const std::string& output) {
  std::vector<std::string> labels;
  std::vector<std::vector<std::string>> table;
  std::istringstream text(output);
  for (std::string line; std::getline(text, line);) {
    if (line.rfind(label_prefix, 0) == 0) {
      labels.push_back(line.substr(std::string(label_prefix).size()));
    } else if (line.rfind('"', 0) == 0) {
      table.push_back(quoted_fields(line));
    }
  }

  std::vector<std::vector<kernel_record>> calls;
  for (const auto& [id, kernel] : kernels_in(table)) {
    if (kernel.name.find(marker_name) != std::string::npos) {
      calls.emplace_back();
    } else if (!calls.empty()) {
      calls.back().push_back(kernel);
    }
  }
  if (calls.size() != labels.size()) {
    throw std::runtime_error("Nsight Compute profiled " + std::to_string(calls.size()) + " of " +
                             std::to_string(labels.size()) + " calls");
  }

  std::map<std::string, counters> by_label;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    by_label[labels[i]] = total_of(calls[i]);
  }
  return by_label;
}

} // namespace bench
