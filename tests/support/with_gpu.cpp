// Runs a command, or has ctest count it as skipped if there is no GPU.
#include "gpu.hpp"

#include <cstdio>

#include <unistd.h>

int main(int /*argc*/, char** argv) {
  if (!test::has_gpu()) {
    std::puts("Skipped: there is no GPU.");
    return test::skipped_status;
  }
  execvp(argv[1], argv + 1);
  std::perror(argv[1]);
  return 1;
}
