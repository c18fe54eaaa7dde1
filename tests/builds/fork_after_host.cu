// A call under gpuprim::host must not start CUDA, or the child of a later fork could not use the GPU.
#include <gpuprim/reduce.cuh>

#include <dlfcn.h>
#include <sys/wait.h>

int main() try {
  const int values[] = {1, 2, 3};
  if (dlopen("libcuda.so.1", RTLD_NOW) == nullptr || gpuprim::reduce(gpuprim::host, values, values + 3) != 6) {
    return 1;
  }
  if (fork() == 0) {
    _exit(cudaFree(nullptr) == cudaSuccess ? 0 : 1);
  }
  int status = 1;
  wait(&status);
  return status == 0 ? 0 : 1;
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
