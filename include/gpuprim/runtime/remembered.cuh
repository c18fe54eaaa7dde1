// Answers about a GPU that never change, kept so that a short call need not ask CUDA for them again.
#pragma once

#include <atomic>

namespace gpuprim::detail {

// Gives ask(), which is not negative. Each lambda has a type of its own, and so its own answers.
template <class Ask>
int remembered(int device, Ask ask) {
  constexpr int most_devices = 64;
  static std::atomic<int> plus_one[most_devices]; // 0 until it is known
  if (device >= most_devices) {
    return ask();
  }
  if (plus_one[device] == 0) {
    plus_one[device] = ask() + 1;
  }
  return plus_one[device] - 1;
}

} // namespace gpuprim::detail
