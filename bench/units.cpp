#include "problem.hpp"

#include <utility>

namespace bench {
namespace {

const unit* last_unit = nullptr;

struct problem_file {
  std::string name;
  bool is_built_by_type;
};

problem_file file_for(const workload& work) {
  const bool apart = work.twist.is_built_apart;
  return {work.kind->file + (apart ? "_variants" : ""), work.kind->types.empty() && !apart};
}

} // namespace

unit::unit(const char* file, std::optional<element> type, problem (*make)(const workload&)) noexcept
    : file_(file), type_(type), make_(make), next_(std::exchange(last_unit, this)) {}

problem set_up(const workload& work) {
  for (const unit* built = last_unit; built != nullptr; built = built->next_) {
    if (built->file_ == file_for(work).name && built->type_.value_or(work.type) == work.type) {
      return built->make_(work);
    }
  }
  throw usage_error("this build lacks " + unit_for(work) + "; scripts/compare adds what a run needs");
}

std::string unit_for(const workload& work) {
  const problem_file file = file_for(work);
  return file.is_built_by_type ? file.name + '.' + name_of(work.type) : file.name;
}

} // namespace bench
