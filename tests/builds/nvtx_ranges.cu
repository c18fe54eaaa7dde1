// Listens to NVTX as a profiler does. With GPUPRIM_ENABLE_NVTX each call makes one range, and otherwise none.
#include <gpuprim/reduce.cuh>
#include <gpuprim/version.cuh>

#include <nvtx3/nvToolsExt.h>

#include <iostream>
#include <string>

#ifdef CMAKE_PROJECT_VERSION
static_assert(GPUPRIM_VERSION == CMAKE_PROJECT_VERSION);
#endif

namespace {

std::string& heard() {
  static std::string events;
  return events;
}

nvtxDomainHandle_t create_domain(const char* name) {
  heard() += std::string(name) + ": ";
  return nullptr;
}

int push_range(nvtxDomainHandle_t /*domain*/, const nvtxEventAttributes_t* event) {
  heard() += std::string("[") + event->message.ascii;
  return 0;
}

int pop_range(nvtxDomainHandle_t /*domain*/) {
  heard() += "]";
  return 0;
}

int attach(NvtxGetExportTableFunc_t table_of) {
  NvtxFunctionTable functions = nullptr;
  unsigned count = 0;
  static_cast<const NvtxExportTableCallbacks*>(table_of(NVTX_ETID_CALLBACKS))
      ->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &functions, &count);
  *functions[NVTX_CBID_CORE2_DomainCreateA] = reinterpret_cast<NvtxFunctionPointer>(create_domain);
  *functions[NVTX_CBID_CORE2_DomainRangePushEx] = reinterpret_cast<NvtxFunctionPointer>(push_range);
  *functions[NVTX_CBID_CORE2_DomainRangePop] = reinterpret_cast<NvtxFunctionPointer>(pop_range);
  return 1;
}

} // namespace

int main() try {
  InitializeInjectionNvtx2_fnptr = attach;
  const int values[] = {1, 2};
  gpuprim::reduce(gpuprim::host, values, values + 2);
  try {
    gpuprim::max_element(gpuprim::host, values + 2, values);
  } catch (const std::invalid_argument&) {
    heard() += " refused";
  }
  std::cout << heard() << '\n';
#ifdef GPUPRIM_ENABLE_NVTX
  return heard() == "gpuprim: [reduce][max_element] refused" ? 0 : 1;
#else
  return heard() == " refused" ? 0 : 1;
#endif
} catch (const std::exception& /*failure*/) {
  return 1;
}
