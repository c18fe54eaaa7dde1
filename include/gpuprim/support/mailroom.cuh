// The memory through which the blocks of one kernel talk to each other.
// runtime/scratch.cuh provides it, and device/mailbox.cuh uses it.
#pragma once

#include <gpuprim/support/config.cuh>

namespace gpuprim::detail {

struct mailroom {
  static constexpr unsigned last_epoch = 0x7fffffffU; // a tag is an epoch and one more bit

  unsigned* ticket_counter = nullptr; // zero before and after each kernel
  std::uint64_t* words = nullptr;     // none is tagged with this epoch before the kernel starts
  unsigned epoch = 0;

  // For a second row of mailboxes.
  [[nodiscard]] mailroom after(index_t bytes) const { return {ticket_counter, words + bytes / 8, epoch}; }
};

} // namespace gpuprim::detail
