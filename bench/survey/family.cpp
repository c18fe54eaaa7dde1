#include "family.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace bench {
namespace {

const family* last_family = nullptr;

} // namespace

double dice::fraction() { return 0x1p-53 * static_cast<double>(engine_() >> 11U); }

int64_t dice::below(int64_t count) { return static_cast<int64_t>(fraction() * static_cast<double>(count)); }

int64_t dice::between(int64_t least, int64_t most) {
  const double power = std::log2(least) + fraction() * (std::log2(most) - std::log2(least));
  return std::clamp<int64_t>(std::llround(std::exp2(below(3) == 0 ? std::round(power) : power)), least, most);
}

distribution dice::keys() {
  constexpr std::array choices{distribution::uniform, distribution::uniform, distribution::zipf, distribution::sorted,
                               distribution::constant};
  return choices.at(below(choices.size()));
}

family::family(const char* algorithm_name, case_list list, completion complete) noexcept
    : algorithm_name_(algorithm_name), list_(list), complete_(complete), next_(std::exchange(last_family, this)) {}

void family::draw(std::uint32_t seed, int64_t most_elements, std::vector<drawn>& workloads) const {
  constexpr int count = 40;
  const algorithm& kind = algorithm_named(algorithm_name_);
  std::vector<std::uint32_t> words(kind.name.begin(), kind.name.end());
  words.push_back(seed);
  std::seed_seq sequence(words.begin(), words.end());
  dice random(sequence);

  // Each case comes in turn, once large and once of any smaller size.
  const std::vector<survey_case> cases = list_();
  const int64_t first_case = random.below(static_cast<int64_t>(cases.size()));
  for (int i = 0; i < count; ++i) {
    const survey_case& chosen = cases[(first_case + i / 2) % cases.size()];
    const int64_t bytes = i % 2 == 0 ? random.between(large_bytes, 4 * large_bytes) : random.between(4096, large_bytes);
    workload work = kind.sized(element::u8, std::min((bytes - 1) / chosen.element_bytes + 1, most_elements));
    work.type_name = chosen.type_name;
    work.details = chosen.details;
    work.seed = std::to_string(seed);
    work.twist = random.below(4) == 0 ? variant::misaligned : variant::plain;
    if (complete_ != nullptr) {
      complete_(work, chosen, random);
    }
    workloads.push_back({work, chosen.make});
  }
}

std::vector<family::drawn> draw_survey(std::uint32_t seed, int64_t most_elements) {
  std::map<std::string, const family*> by_name;
  for (const family* one = last_family; one != nullptr; one = one->next_) {
    by_name[one->algorithm_name_] = one;
  }
  std::vector<family::drawn> workloads;
  for (const auto& [name, one] : by_name) {
    one->draw(seed, most_elements, workloads);
  }
  return workloads;
}

} // namespace bench
