// Linked with --wrap, so that a real GPU has the limits of the chosen card.
#include "card.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
extern "C" {

decltype(cudaDeviceGetAttribute) __real_cudaDeviceGetAttribute;
decltype(cudaLaunchKernelExC) __real_cudaLaunchKernelExC;
decltype(cudaMemPoolCreate) __real_cudaMemPoolCreate;

cudaError_t __wrap_cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  const cudaError_t status = __real_cudaDeviceGetAttribute(value, attribute, device);
  if (int posed = 0;
      test::chosen_card() != nullptr && test::chosen_card()->answers(attribute, posed) && posed < *value) {
    *value = posed;
  }
  return status;
}

cudaError_t __wrap_cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
  const bool fits = test::chosen_card() == nullptr || test::admits_launch(*test::chosen_card(), *config);
  return fits ? __real_cudaLaunchKernelExC(config, kernel, arguments) : cudaErrorInvalidValue;
}

cudaError_t __wrap_cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  const bool has_pools = test::chosen_card() == nullptr || test::chosen_card()->has_memory_pools;
  return has_pools ? __real_cudaMemPoolCreate(pool, properties) : cudaErrorNotSupported;
}
}
// NOLINTEND(bugprone-reserved-identifier)
