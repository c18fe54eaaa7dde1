#include "scorecard.hpp"

#include "report.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace bench {
namespace {

std::string line_of(const std::string& workload_text, const std::vector<std::string>& cells,
                    const std::string& remark) {
  std::ostringstream line;
  line << std::left << std::setw(76) << workload_text << std::right;
  for (const std::string& cell : cells) {
    line << std::setw(9) << cell;
  }
  line << (remark.empty() ? "" : "  ") << remark << '\n';
  return line.str();
}

const row* right_row(const table& result, const std::string& name) {
  const auto found =
      std::find_if(result.rows.begin(), result.rows.end(), [&](const row& line) { return line.name == name; });
  return found != result.rows.end() && found->outcome == verdict::right ? &*found : nullptr;
}

// 0 if that peer did not run.
double seconds_of(const table& result, const std::string& against) {
  const row* const peer = against == "peer" ? result.fastest_peer() : right_row(result, against);
  return against == "limit" ? result.limit_seconds : peer != nullptr ? peer->time.median : 0;
}

} // namespace

scorecard::scorecard(std::ostream& out) : out_(out) {
  out_ << '\n' << line_of("tuned on", {"us", "GB/s", "of limit", "peer", "vs peer"}, "goal");
}

void scorecard::add(const goals& aims, const table& result) {
  const row* const tuned = right_row(result, "tuned");
  const row* const peer = result.fastest_peer();
  with_goals_ += aims.empty() ? 0 : 1;
  if (tuned == nullptr) {
    out_ << short_of_goal_.emplace_back(
        line_of(describe(result.work), {}, result.has_wrong_row() ? "WRONG RESULT" : "out of memory"));
    return;
  }
  const double seconds = tuned->time.median;

  std::string remark = result.has_wrong_row() ? "ANOTHER ROW IS WRONG" : "";
  bool meets_all = true;
  for (const goal& aim : aims) {
    const double reached = seconds_of(result, aim.against) / seconds;
    meets_all &= reached >= aim.ratio;
    remark += (remark.empty() ? "" : "; ") + fixed(aim.ratio, 2) + " x " + aim.against +
              (reached >= aim.ratio ? ": met" : ": SHORT at " + fixed(reached, 3));
  }
  const std::string text =
      line_of(describe(result.work),
              {fixed(seconds * 1e6, 1), fixed(result.gigabytes_per_second(seconds), 0),
               fixed(100 * result.limit_seconds / seconds, 1) + "%", peer != nullptr ? peer->name : "-",
               peer != nullptr ? fixed(peer->time.median / seconds, 2) + "x" : "-"},
              remark);
  out_ << text << std::flush;
  if (peer != nullptr) {
    with_peers_[result.work.kind->name].push_back({peer->time.median / seconds, text});
  }
  if (!meets_all) {
    short_of_goal_.push_back(text);
  }
}

void scorecard::print_summary() {
  out_ << "\nShort of their goals: " << short_of_goal_.size() << " of " << with_goals_ << " rows\n";
  for (const std::string& text : short_of_goal_) {
    out_ << text;
  }
  out_ << "\nAgainst the fastest peer, each algorithm's median, and then its worst row:\n";
  for (auto& [name, lines] : with_peers_) {
    std::sort(lines.begin(), lines.end(),
              [](const ranked_line& a, const ranked_line& b) { return a.vs_peer < b.vs_peer; });
    const double median = (lines[(lines.size() - 1) / 2].vs_peer + lines[lines.size() / 2].vs_peer) / 2;
    out_ << name << ": " << fixed(median, 2) << "x of " << lines.size() << " rows\n" << lines.front().text;
  }
}

} // namespace bench
