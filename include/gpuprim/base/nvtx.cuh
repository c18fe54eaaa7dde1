// NVTX ranges, which name each call in a profiler's timeline. They are off unless GPUPRIM_ENABLE_NVTX is defined.
#pragma once

#ifdef GPUPRIM_ENABLE_NVTX
#include <nvtx3/nvToolsExt.h>

namespace gpuprim::detail {

class nvtx_range {
public:
  explicit nvtx_range(const char* name) {
    nvtxEventAttributes_t event{};
    event.version = NVTX_VERSION;
    event.size = sizeof event;
    event.messageType = NVTX_MESSAGE_TYPE_ASCII;
    event.message.ascii = name;
    nvtxDomainRangePushEx(domain(), &event);
  }
  nvtx_range(const nvtx_range&) = delete;
  nvtx_range& operator=(const nvtx_range&) = delete;
  ~nvtx_range() { nvtxDomainRangePop(domain()); }

private:
  static nvtxDomainHandle_t domain() {
    static auto* const handle = nvtxDomainCreateA("gpuprim");
    return handle;
  }
};

} // namespace gpuprim::detail

// Opens a range that has the name of the enclosing function, and ends with it.
#define GPUPRIM_NVTX_RANGE() const ::gpuprim::detail::nvtx_range range_of_this_call(__func__)
#else
#define GPUPRIM_NVTX_RANGE() static_cast<void>(0)
#endif
