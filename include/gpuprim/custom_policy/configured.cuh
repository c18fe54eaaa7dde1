// A built-in strategy with another block_config, under a name that shows it.
#pragma once

#include <gpuprim/base/strategies.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/policy/basic_policy.cuh>

namespace gpuprim::detail {

// Such as "tuned, 128 threads, 8 items".
class config_name {
public:
  constexpr config_name(const char* strategy, int threads, int items) {
    append(strategy);
    append_count(threads, " threads");
    append_count(items, items == 1 ? " item" : " items");
  }

  [[nodiscard]] constexpr const char* text() const { return text_; }

private:
  constexpr void append(const char* part) {
    while (*part != '\0') {
      text_[length_++] = *part++;
    }
  }

  constexpr void append_count(int count, const char* unit) {
    if (count > 0) {
      append(", ");
      for (int power = 1000; power > 0; power /= 10) {
        if (count >= power) {
          text_[length_++] = static_cast<char>('0' + count / power % 10);
        }
      }
      append(unit);
    }
  }

  char text_[48] = {};
  int length_ = 0;
};

template <template <class> class Family, class Config>
struct configured_strategy : Family<Config> {
  static constexpr config_name full_name{Family<Config>::name, Config::threads, Config::items};
  static constexpr const char* name = full_name.text();
};

// Declared only for decltype.
template <int Threads, int Items, template <class> class Family, int OldThreads, int OldItems>
configured_strategy<Family, block_config<(Threads > 0 ? Threads : OldThreads), (Items > 0 ? Items : OldItems)>>
    configure(Family<block_config<OldThreads, OldItems>>);

template <int Threads, int Items, class Strategy>
constexpr auto configured(const policy<Strategy>& original) {
  constexpr bool has_block =
      !std::is_same_v<Strategy, host_strategy> && std::is_base_of_v<typename Strategy::built_in, Strategy>;
  static_assert(has_block, "gpuprim: only a built-in GPU policy has a block to change; change the base of your own");
  if constexpr (has_block) {
    return policy<decltype(detail::configure<Threads, Items>(typename Strategy::built_in{}))>(
        detail::policy_access::options_of(original));
  } else {
    return original;
  }
}

} // namespace gpuprim::detail
