// A workload made ready to run: its memory, the code that competes on it, and the check of a result.
#pragma once

#include "algorithm.hpp"
#include "machine.hpp"

#include <optional>

namespace bench {

struct operands {
  const void* first;
  const void* second;
  void* out;

  template <class T>
  [[nodiscard]] const T* x() const {
    return static_cast<const T*>(first);
  }
  template <class T>
  [[nodiscard]] const T* y() const {
    return static_cast<const T*>(second);
  }
  template <class T>
  [[nodiscard]] T* result() const {
    return static_cast<T*>(out);
  }
};

using call = std::function<void(const operands&)>;

struct contender {
  std::string name;
  bool is_peer = false;
  side where = side::gpu;
  call run;
  call publish = {}; // untimed: writes a result that `run` returned to the output
};

enum class limit : std::uint8_t { copy, read };

struct problem {
  memory first;
  memory second;
  memory out;
  memory description; // such as edges, which the contenders refer to
  limit bound = limit::copy;
  std::vector<contender> contenders;
  // Whether `out` is right. A serial sum of floats is allowed more rounding than a parallel one.
  std::function<bool(side computed_on)> is_right;
  std::string note;
  std::function<void(const memory& out)>
      restore;                  // untimed, before each call, for one whose time depends on what is in `out`
  int64_t other_bytes = 0;      // that a call moves beside its operands
  bool has_small_output = true; // under a read limit: whether the output is left out of the bytes moved
  bool in_place = false;        // `out` starts as a copy of `first`, and is the input too

  [[nodiscard]] operands addresses() const { return {first.data(), second.data(), out.data()}; }
  [[nodiscard]] int64_t bytes_moved() const {
    return first.bytes() + second.bytes() + other_bytes + (bound == limit::read && has_small_output ? 0 : out.bytes());
  }
};

// A file of problems/, as it was compiled. Each takes long, so scripts/compare builds only those that a run needs.
class unit {
public:
  // Makes itself known to set_up. Without a type, it serves all that its file has.
  unit(const char* file, std::optional<element> type, problem (*make)(const workload&)) noexcept;

  friend problem set_up(const workload& work);

private:
  const char* file_;
  std::optional<element> type_;
  problem (*make_)(const workload&);
  const unit* next_;
};

problem set_up(const workload& work);

// Such as "scan.f32", or "segments". GPUPRIM_BENCH_UNITS takes these.
std::string unit_for(const workload& work);

} // namespace bench
