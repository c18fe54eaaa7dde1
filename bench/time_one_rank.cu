// What a distributed call costs beyond the single-GPU one, with one rank and 1 GiB. The target is at most 10%.
#include "lab/tools.cuh"

#include <gpuprim/distributed.cuh>

#include <cstdio>

namespace {

// Both calls must leave the same in `out`.
void report(const char* name, const lab::array<int>& out, const std::function<void()>& alone,
            const std::function<void()>& across) {
  out.poison();
  const double alone_seconds = lab::seconds_of(alone);
  const std::vector<int> expected = out.read();
  out.poison();
  const double across_seconds = lab::seconds_of(across);
  lab::require(out.read() == expected, std::string("the distributed ") + name + " is wrong");
  std::printf("%-10s %10.1f us %10.1f us %+9.1f%%\n", name, alone_seconds * 1e6, across_seconds * 1e6,
              100 * (across_seconds / alone_seconds - 1));
}

} // namespace

int main() try {
  namespace distributed = gpuprim::distributed;
  ncclComm_t comm = nullptr;
  if (!bench::has_gpu() || ncclCommInitAll(&comm, 1, nullptr) != ncclSuccess) {
    throw std::runtime_error("this needs a GPU on which NCCL starts");
  }
  constexpr int size = 1 << 28;
  const lab::array<int> in(size);
  const lab::array<int> prefixes(size);
  const lab::array<int> few(256);
  const int* const first = in.data();
  const int* const last = first + size;
  const auto policy = gpuprim::tuned.on(nullptr);
  const gpuprim::index_bins bins(256);

  std::printf("%s\n%-10s %13s %13s %10s\n", bench::machine_description().c_str(), "2^28 i32", "single GPU", "one rank",
              "extra");
  report(
      "reduce", few, [&] { gpuprim::reduce_into(policy, first, last, few.data()); },
      [&] { distributed::reduce_into(policy, comm, first, last, few.data()); });
  report(
      "scan", prefixes, [&] { gpuprim::inclusive_scan(policy, first, last, prefixes.data()); },
      [&] { distributed::inclusive_scan(policy, comm, first, last, prefixes.data()); });
  report(
      "histogram", few, [&] { gpuprim::histogram(policy, first, last, bins, few.data()); },
      [&] { distributed::histogram(policy, comm, first, last, bins, few.data()); });
  ncclCommDestroy(comm);
} catch (const std::exception& failure) {
  std::fprintf(stderr, "time_one_rank: %s\n", failure.what());
  return 1;
}
