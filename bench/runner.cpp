#include "runner.hpp"

#include <gpuprim/runtime/scratch_store.cuh>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <new>

#include <unistd.h>

namespace bench {
namespace {

// A line on a terminal that is overwritten by the next. A log gets a line only after a long silence.
void show_progress(const std::string& activity) {
  using clock = std::chrono::steady_clock;
  constexpr std::chrono::seconds long_silence(5);
  static clock::time_point last_output = clock::now();
  if (isatty(STDERR_FILENO) != 0) {
    std::cerr << "\r\033[K" << activity << std::flush;
  } else if (activity.empty()) { // a table follows
    last_output = clock::now();
  } else if (clock::now() - last_output > long_silence) {
    std::cerr << activity << '\n';
    last_output = clock::now();
  }
}

double time_limit(const problem& task, double budget_seconds) {
  double best = 0;
  for (const auto& run :
       task.bound == limit::read ? plain_reads(task.first, task.bytes_moved()) : plain_copies(task.bytes_moved())) {
    run();
    const double median = time_repeatedly(run, default_side(), budget_seconds).median;
    best = best == 0 ? median : std::min(best, median);
  }
  return best;
}

memory on_side(side where, const memory& original, bool with_contents) {
  if (where == default_side() || original.bytes() == 0) {
    return original;
  }
  memory copy(original.bytes(), 0, where);
  if (with_contents) {
    original.copy_to(copy.data());
  }
  return copy;
}

// The checked call doubles as the warm-up.
row check_and_time(const problem& task, const contender& entrant, bool by_host_clock, double budget_seconds) {
  const memory first = on_side(entrant.where, task.first, true);
  const memory second = on_side(entrant.where, task.second, true);
  const memory out = on_side(entrant.where, task.out, false);
  const operands addresses{first.data(), second.data(), out.data()};

  if (task.in_place) {
    out.copy_from(first.data());
  } else {
    out.poison();
  }
  const auto prepare = [&] {
    if (task.restore) {
      task.restore(out);
    }
  };
  prepare();
  entrant.run(addresses);
  if (entrant.publish) {
    entrant.publish(addresses);
  }
  if (out.data() != task.out.data()) {
    task.out.copy_from(out.data());
  }
  if (!task.is_right(entrant.where)) {
    return {entrant.name, entrant.is_peer, verdict::wrong, {}};
  }
  return {entrant.name, entrant.is_peer, verdict::right,
          time_repeatedly([&] { entrant.run(addresses); }, by_host_clock ? side::host : entrant.where, budget_seconds,
                          prepare)};
}

row try_contender(const problem& task, const contender& entrant, bool by_host_clock, double budget_seconds) {
  row result{entrant.name, entrant.is_peer, verdict::out_of_memory, {}};
  fits_in_memory([&] { result = check_and_time(task, entrant, by_host_clock, budget_seconds); });
  return result;
}

} // namespace

timing time_repeatedly(const std::function<void()>& run, side where, double budget_seconds,
                       const std::function<void()>& prepare) {
  constexpr std::size_t most_runs = 21;
  std::vector<double> times;
  for (double spent = 0; times.size() < most_runs && spent < budget_seconds;) {
    prepare();
    spent += times.emplace_back(time_call(run, where));
  }
  std::sort(times.begin(), times.end());
  const std::size_t count = times.size();
  const double median = (times[(count - 1) / 2] + times[count / 2]) / 2;
  return {median, (times[count * 3 / 4] - times[count / 4]) / median, static_cast<int>(count)};
}

bool fits_in_memory(const std::function<void()>& run) {
  try {
    run();
    return true;
  } catch (const gpuprim::error& error) {
    if (error.code() != cudaErrorMemoryAllocation) {
      throw;
    }
    return false;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

bool is_chosen(const contender& entrant, const std::vector<std::string>& policies) {
  return entrant.is_peer || policies.empty() || std::count(policies.begin(), policies.end(), entrant.name) > 0;
}

const row* table::fastest_peer() const {
  const row* fastest = nullptr;
  for (const row& candidate : rows) {
    if (candidate.is_peer && candidate.outcome == verdict::right &&
        (fastest == nullptr || candidate.time.median < fastest->time.median)) {
      fastest = &candidate;
    }
  }
  return fastest;
}

bool table::has_wrong_row() const {
  return std::any_of(rows.begin(), rows.end(),
                     [](const row& candidate) { return candidate.outcome == verdict::wrong; });
}

table measure(const workload& work, const problem& task, const std::vector<std::string>& policies,
              double budget_seconds) {
  table result{work, task.bytes_moved(), task.bound, time_limit(task, budget_seconds), {}, task.note};
  for (const contender& entrant : task.contenders) {
    if (is_chosen(entrant, policies)) {
      show_progress(work.kind->name + ": " + entrant.name + " ...");
      result.rows.push_back(try_contender(task, entrant, work.twist == variant::whole_call, budget_seconds));
    }
  }
  gpuprim::release_scratch();
  show_progress("");
  return result;
}

} // namespace bench
