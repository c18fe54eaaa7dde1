#include <gpuprim/reduce.cuh>

int main() try {
  const int values[] = {1, 2, 3};
  return gpuprim::reduce(gpuprim::host, values, values + 3) == 6 ? 0 : 1;
} catch (const std::exception& /*failure*/) {
  return 1;
}
