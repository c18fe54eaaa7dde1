#include "report.hpp"

#include <cmath>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <sstream>
#include <utility>

#include <unistd.h>

namespace bench {
namespace {

std::string duration_text(double seconds) {
  if (seconds < 10e-3) {
    return fixed(seconds * 1e6, 1) + " us";
  }
  return seconds < 10 ? fixed(seconds * 1e3, 1) + " ms" : fixed(seconds, 1) + " s";
}

// Small figures keep two significant digits.
std::string figure(double value, int decimals) {
  while (value > 0 && value * std::pow(10, decimals) < 10 && decimals < 5) {
    ++decimals;
  }
  return fixed(value, decimals);
}

std::string name_of(limit bound) { return bound == limit::read ? "read" : "copy"; }

std::string source_of(const workload& work) { return work.data != nullptr ? work.data->path : name_of(work.spread); }

std::string type_of(const workload& work) { return work.type_name.empty() ? name_of(work.type) : work.type_name; }

std::string variant_of(const workload& work) {
  return work.details + (work.details.empty() || work.twist == variant::plain ? "" : ", ") +
         std::string(work.twist.name);
}

std::string joined(const std::vector<int64_t>& numbers, const char* separator) {
  std::string text;
  for (const int64_t number : numbers) {
    text += (text.empty() ? "" : separator) + std::to_string(number);
  }
  return text;
}

void print_line(std::ostream& out, const std::string& name, const std::vector<std::string>& cells) {
  out << "  " << std::left << std::setw(14) << name << std::right;
  for (const std::string& cell : cells) {
    out << std::setw(11) << cell;
  }
  out << '\n';
}

// Empty for what the chip does not count.
std::string if_counted(double value, int decimals, const char* unit = "") {
  return std::isnan(value) ? "" : fixed(value, decimals) + unit;
}

// Such as 12, 4.2k or 268M.
std::string count_text(double count) {
  int thousands = 0;
  for (; count >= 999.5 && thousands < 4; ++thousands) {
    count /= 1000;
  }
  return thousands == 0 ? if_counted(count, 0) : figure(count, 0) + " kMGT"[thousands];
}

std::string per_request(double sectors, double requests, const std::string& if_none) {
  return requests != 0 ? if_counted(sectors / requests, 1) : if_none;
}

void print_counters(std::ostream& out, const table& result) {
  bool has_heading = false;
  for (const row& line : result.rows) {
    if (!line.profile) {
      continue;
    }
    if (!std::exchange(has_heading, true)) {
      out << '\n';
      print_line(out, "", {"", "sectors", "sectors", "DRAM vs", "bank", "global", "shared"});
      print_line(out, "",
                 {"kernels", "per load", "per store", "minimum", "conflicts", "atomics", "atomics", "occupancy"});
    }
    const counters& seen = *line.profile;
    print_line(out, line.name,
               {std::to_string(seen.kernels), per_request(seen.load_sectors, seen.load_requests, "-"),
                per_request(seen.store_sectors, seen.store_requests, "-"),
                if_counted(seen.dram_bytes / static_cast<double>(result.bytes_moved), 2, "x"),
                count_text(seen.bank_conflicts), count_text(seen.global_atomics), count_text(seen.shared_atomics),
                if_counted(100 * seen.occupancy, 0, "%")});
  }
}

std::string csv_counters(const std::optional<counters>& seen, int64_t bytes_moved) {
  if (!seen) {
    return ",,,,,,,";
  }
  return std::to_string(seen->kernels) + ',' + per_request(seen->load_sectors, seen->load_requests, "") + ',' +
         per_request(seen->store_sectors, seen->store_requests, "") + ',' +
         if_counted(seen->dram_bytes / static_cast<double>(bytes_moved), 4) + ',' +
         if_counted(seen->bank_conflicts, 0) + ',' + if_counted(seen->global_atomics, 0) + ',' +
         if_counted(seen->shared_atomics, 0) + ',' + if_counted(seen->occupancy, 4);
}

std::string csv_quoted(const std::string& text) {
  if (text.find_first_of(",\"\r\n") == std::string::npos) {
    return text;
  }
  std::ostringstream out;
  out << std::quoted(text, '"', '"');
  return out.str();
}

void print_csv_rows(std::ostream& out, const table& result) {
  const workload& work = result.work;
  const row* const peer = result.fastest_peer();
  const auto if_any = [](int64_t count) { return count > 0 ? std::to_string(count) : ""; };
  for (const row& line : result.rows) {
    constexpr std::array verdict_names{"right", "wrong", "out_of_memory"};
    const double seconds = line.time.median;
    const auto if_timed = [&](double value) { return line.outcome == verdict::right ? fixed(value, 4) : ""; };
    out << work.kind->name << ',' << type_of(work) << ',' << work.size << ',' << if_any(work.rows) << ','
        << if_any(work.cols()) << ',' << if_any(work.bins) << ',' << csv_quoted(source_of(work)) << ','
        << csv_quoted(variant_of(work)) << ',' << line.name << ','
        << verdict_names.at(static_cast<std::size_t>(line.outcome)) << ',' << line.time.runs << ','
        << if_timed(seconds * 1e6) << ',' << if_timed(line.time.spread) << ','
        << if_timed(result.gigabytes_per_second(seconds)) << ',' << name_of(result.bound) << ','
        << fixed(result.gigabytes_per_second(result.limit_seconds), 4) << ','
        << if_timed(result.limit_seconds / seconds) << ','
        << (peer != nullptr ? if_timed(peer->time.median / seconds) : "") << ','
        << (work.kind->has_matrix ? std::to_string(work.batch) : "") << ',' << if_any(work.channels) << ','
        << (work.kind->has_segments ? name_of(work.cut) : "") << ',' << if_any(work.length) << ','
        << (work.kind->has_predicate ? std::to_string(work.keep) : "") << ','
        << csv_counters(line.profile, result.bytes_moved) << ',' << csv_quoted(gpu_name()) << ',' << work.seed << ','
        << result.bytes_moved << ',' << joined(work.extents, "x") << ',' << joined(work.axes, " ") << ','
        << if_any(work.top) << '\n';
  }
}

} // namespace

std::string fixed(double value, int decimals) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << value;
  return text.str();
}

std::string describe(const workload& work) {
  std::string text = work.kind->name + ", " + type_of(work) + ", ";
  text += work.batch > 1 ? std::to_string(work.batch) + " x " : "";
  text += work.kind->has_axes     ? joined(work.extents, " x ") + ", axes " + joined(work.axes, " ")
          : work.kind->has_matrix ? std::to_string(work.rows) + " x " + std::to_string(work.cols())
                                  : std::to_string(work.size) + " elements";
  text += work.channels > 0 ? ", " + std::to_string(work.channels) + " channels" : "";
  text += work.kind->has_bins ? ", " + std::to_string(work.bins) + " bins" : "";
  text += work.kind->has_predicate ? ", keeping " + std::to_string(work.keep) + "%" : "";
  text += work.kind->has_top ? ", top " + std::to_string(work.top) : "";
  if (work.kind->has_segments || work.kind->has_keys) {
    text += work.cut == segmentation::mixed
                ? ", mixed lengths"
                : ", " + (work.kind->has_keys ? "runs" : name_of(work.cut)) + " of " + std::to_string(work.length);
  }
  return text + ", " + source_of(work) + (variant_of(work).empty() ? "" : ", " + variant_of(work));
}

void print_table(std::ostream& out, const table& result) {
  const row* const peer = result.fastest_peer();
  out << '\n'
      << describe(result.work) << " (limit: " << name_of(result.bound) << " at "
      << figure(result.gigabytes_per_second(result.limit_seconds), 0) << " GB/s)\n";
  print_line(out, "", {"median", "spread", "GB/s", "of limit", "vs peer"});
  for (const row& line : result.rows) {
    const double seconds = line.time.median;
    if (line.outcome != verdict::right) {
      print_line(out, line.name, {line.outcome == verdict::wrong ? "WRONG RESULT" : "not run: out of memory"});
      continue;
    }
    print_line(out, line.name,
               {duration_text(seconds), line.time.runs > 1 ? fixed(100 * line.time.spread, 1) + "%" : "1 run",
                figure(result.gigabytes_per_second(seconds), 0), figure(100 * result.limit_seconds / seconds, 1) + "%",
                peer != nullptr ? figure(peer->time.median / seconds, 2) + "x" : "-"});
  }
  if (!result.note.empty()) {
    out << "  " << result.note << '\n';
  }
  print_counters(out, result);
  out << std::flush;
}

csv_file::csv_file(std::string path) : path_(std::move(path)) {
  namespace fs = std::filesystem;
  const fs::path target = path_.empty() ? fs::path() : fs::absolute(path_);
  const bool writable = fs::exists(target)
                            ? !fs::is_directory(target) && access(target.c_str(), W_OK) == 0
                            : fs::is_directory(target.parent_path()) && access(target.parent_path().c_str(), W_OK) == 0;
  if (!writable) {
    throw usage_error("--csv \"" + path_ + "\" cannot be written");
  }
}

void csv_file::write(const std::vector<table>& results) const {
  std::ostringstream out;
  out << "primitive,type,size,rows,cols,bins,data,variant,contender,result,runs,median_us,spread,gb_per_s,limit,"
         "limit_gb_per_s,share_of_limit,vs_peer,batch,channels,segments,length,keep,kernels,"
         "sectors_per_load,sectors_per_store,dram_vs_minimum,bank_conflicts,global_atomics,shared_atomics,occupancy,"
         "gpu,seed,bytes,extents,axes,top\n";
  for (const table& result : results) {
    print_csv_rows(out, result);
  }
  write_text(out.str());
}

void csv_file::write_text(const std::string& text) const {
  namespace fs = std::filesystem;
  // A pipe or a terminal cannot be replaced, only written to.
  const bool replaces = !fs::exists(path_) || fs::is_regular_file(path_);
  const std::string target = replaces ? fs::weakly_canonical(path_).string() : path_;
  const std::string draft = replaces ? target + "." + std::to_string(getpid()) + ".partial" : target;
  std::ofstream out(draft);
  out << text;
  out.close();
  if (replaces && out) {
    fs::rename(draft, target);
  } else if (replaces) {
    fs::remove(draft);
  }
  if (!out) {
    throw std::runtime_error("could not write " + path_);
  }
}

} // namespace bench
