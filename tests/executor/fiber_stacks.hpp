// A stack allocator for Boost.Context that reuses its stacks: a kernel starts a fiber for every thread.
#pragma once

#include <boost/context/protected_fixedsize_stack.hpp>

#include <vector>

namespace executor {

struct fiber_stacks {
  static boost::context::stack_context allocate() {
    constexpr std::size_t bytes = std::size_t{512} * 1024; // for elements of 1 KiB between AddressSanitizer's red zones
    if (unused().empty()) {
      return boost::context::protected_fixedsize_stack(bytes).allocate();
    }
    const boost::context::stack_context stack = unused().back();
    unused().pop_back();
    return stack;
  }

  static void deallocate(const boost::context::stack_context& stack) { unused().push_back(stack); }

private:
  static std::vector<boost::context::stack_context>& unused() {
    static std::vector<boost::context::stack_context> stacks;
    return stacks;
  }
};

} // namespace executor
