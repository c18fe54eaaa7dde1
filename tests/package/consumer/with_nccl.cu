#include <gpuprim/distributed/communicator.cuh>

int main() {
  int version = 0;
  return ncclGetVersion(&version) == ncclSuccess ? 0 : 1;
}
