// Argument checks. They all run before anything is written, and throw std::invalid_argument.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/iterators/access.cuh>

#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <string>

#include <link.h>
#include <sys/uio.h>
#include <unistd.h>

namespace gpuprim::detail {

template <class Iterator>
index_t checked_size(Iterator first, Iterator last) {
  const auto size = static_cast<index_t>(last - first);
  if (size < 0) {
    detail::refuse("last is before first: last - first is " + std::to_string(size));
  }
  return size;
}

// In two parts, which are joined only if there is something to report.
struct count_name {
  count_name(const char* whole) : text(whole) {}
  count_name(const char* first, const char* second) : prefix(first), text(second) {}

  const char* prefix = "";
  const char* text;
};

// Checks a count of any integer type. The message shows the value as the caller wrote it, before any conversion.
template <class Integer>
index_t checked_count(const count_name& name, Integer count, index_t least = 0, index_t most = INT64_MAX) {
  static_assert(std::is_integral_v<Integer> || std::is_enum_v<Integer>,
                "gpuprim: a count of rows, columns or bins must be an integer");
  const auto value = static_cast<signed_128>(count);
  if (value < least || value > most) {
    detail::refuse(std::string(name.prefix) + name.text + " is " + std::to_string(+count) + ", but must be " +
                   (value < least ? "at least " + std::to_string(least) : "at most " + std::to_string(most)));
  }
  return static_cast<index_t>(count);
}

// The memory behind one argument. Empty for a fancy iterator, about which nothing can be checked.
struct region {
  const char* name = "";
  const void* start = nullptr;
  std::size_t bytes = 0;
  std::size_t element_bytes = 0;
  device_size size = 0; // which may lie in memory too

  [[nodiscard]] region of_count() const {
    return {"count", size.count(), static_cast<std::size_t>(size.count_bytes())};
  }

  [[nodiscard]] std::string describe() const {
    char address[24];
    static_cast<void>(std::snprintf(address, sizeof address, "%p", start));
    return std::string(name) + " (" + address + ", " + std::to_string(bytes) + " bytes)";
  }
};

using regions = std::initializer_list<region>;

inline region checked_region(const char* name, const void* start, index_t size, std::size_t element_bytes,
                             std::size_t alignment) {
  if (size > PTRDIFF_MAX / static_cast<index_t>(element_bytes)) {
    detail::refuse(std::string(name) + " has " + std::to_string(size) + " elements, whose size in bytes overflows");
  }
  const region memory{name, start, static_cast<std::size_t>(size) * element_bytes, element_bytes};
  if (size > 0 && start == nullptr) {
    detail::refuse(std::string(name) + " is a null pointer, with " + std::to_string(size) + " elements");
  }
  if (size > 0 && !detail::is_aligned(start, alignment)) {
    detail::refuse(memory.describe() + " is not aligned to the " + std::to_string(alignment) +
                   " bytes that its type needs");
  }
  return memory;
}

template <class Iterator>
region region_of([[maybe_unused]] const char* name, [[maybe_unused]] Iterator iterator, const device_size& size) {
  using unwrapped = input_t<Iterator>;
  region memory;
  if constexpr (std::is_pointer_v<unwrapped>) {
    memory = detail::checked_region(name, detail::as_input(iterator), size.most(), sizeof(value_t<unwrapped>),
                                    alignof(value_t<unwrapped>));
  }
  memory.size = size;
  return memory;
}

inline bool overlap(const region& a, const region& b) {
  const auto a_start = reinterpret_cast<std::uintptr_t>(a.start);
  const auto b_start = reinterpret_cast<std::uintptr_t>(b.start);
  return a.bytes > 0 && b.bytes > 0 && a_start < b_start + b.bytes && b_start < a_start + a.bytes;
}

inline void require_apart(const region& output, const region& input) {
  for (const region& read : {input, input.of_count()}) {
    if (detail::overlap(output, read)) {
      detail::refuse(output.describe() + " overlaps " + read.describe());
    }
  }
}

// No output may overlap an input, or another output.
inline void require_all_apart(regions outputs, regions inputs) {
  for (const region* output = outputs.begin(); output != outputs.end(); ++output) {
    for (const region& input : inputs) {
      detail::require_apart(*output, input);
    }
    for (const region* earlier = outputs.begin(); earlier != output; ++earlier) {
      detail::require_apart(*output, *earlier);
    }
  }
}

inline void require_apart_or_in_place(const region& output, const region& input) {
  detail::require_apart(output, input.of_count());
  if (detail::overlap(output, input) && (output.start != input.start || output.element_bytes != input.element_bytes)) {
    detail::refuse(output.describe() + " overlaps " + input.describe() +
                   "; to work in place they must start together and have elements of one size");
  }
}

inline bool host_can_read(const void* address) {
  char byte = 0;
  const iovec to{&byte, 1};
  const iovec from{const_cast<void*>(address), 1};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1;
}

inline namespace scratch_v2 {

inline void require_gpu_can_reach(const region& memory, int device, bool capturing) {
  if (memory.bytes == 0) {
    return;
  }
  cudaPointerAttributes attributes{};
  detail::throw_if_failed(cudaPointerGetAttributes(&attributes, memory.start), "looking up a pointer");
  if (attributes.type == cudaMemoryTypeUnregistered) {
    int reaches_host_memory = 0;
    detail::throw_if_failed(cudaDeviceGetAttribute(&reaches_host_memory, cudaDevAttrPageableMemoryAccess, device),
                            "querying the GPU");
    // Memory that a graph under capture has yet to allocate is unregistered too, but the host cannot read it.
    if (reaches_host_memory == 0 && (!capturing || detail::host_can_read(memory.start))) {
      detail::refuse(memory.describe() +
                     " is host memory that the GPU cannot reach; copy it to the GPU, or use gpuprim::host");
    }
  }
  if (attributes.type == cudaMemoryTypeHost && attributes.devicePointer != memory.start) {
    detail::refuse(memory.describe() + " is registered host memory that the GPU knows by another address, or by none; "
                                       "pass the pointer that cudaHostGetDevicePointer gives");
  }
  if (attributes.type == cudaMemoryTypeDevice && attributes.device != device && attributes.devicePointer == nullptr) {
    detail::refuse(memory.describe() + " is on GPU " + std::to_string(attributes.device) + ", which the current GPU " +
                   std::to_string(device) + " cannot reach");
  }
}

inline bool cuda_driver_is_loaded() {
  const auto is_driver = [](dl_phdr_info* library, std::size_t /*size*/, void* /*context*/) {
    return std::strstr(library->dlpi_name, "libcuda.so") != nullptr ? 1 : 0;
  };
  return dl_iterate_phdr(is_driver, nullptr) != 0;
}

inline void require_host_can_reach(const region& memory) {
  // Asking CUDA would start it, which is slow, and leaves a child of fork without a GPU. So that is the last resort.
  cudaPointerAttributes attributes{};
  if (memory.bytes > 0 && cuda_driver_is_loaded() && !detail::host_can_read(memory.start) &&
      detail::succeeded(cudaPointerGetAttributes(&attributes, memory.start)) &&
      attributes.type == cudaMemoryTypeDevice) {
    detail::refuse(memory.describe() + " is device memory, which gpuprim::host cannot reach; use a GPU policy");
  }
}

} // namespace scratch_v2
} // namespace gpuprim::detail
