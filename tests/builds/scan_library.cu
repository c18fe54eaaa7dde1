// Built several times, with different flags, and perhaps with another ENTRY_POINT.
#include <gpuprim/scan.cuh>

#ifndef ENTRY_POINT
#define ENTRY_POINT scan_in_library
#endif

extern "C" __attribute__((visibility("default"))) void ENTRY_POINT(int* data, int size) {
  gpuprim::inclusive_scan(data, data + size, data);
}
