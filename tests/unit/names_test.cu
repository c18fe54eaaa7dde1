// The user's types live among functions with the very names of gpuprim's own. make_traps.py writes those.
#include "../support/every_algorithm.cuh"
#include "../support/resource.hpp"
#include "../support/serial_strategies.cuh"

#include <traps.hpp>

static_assert(trapped::trap_count > 500);

namespace trapped {

// NOLINTBEGIN(misc-use-internal-linkage): these must stand in the very namespace of the traps
struct user_number {
  int bits;

  __host__ __device__ explicit user_number(int number) : bits(number % 256) {}
  [[nodiscard]] __host__ __device__ int get_number() const { return bits; }
  __host__ __device__ user_number operator+(user_number other) const { return user_number(bits + other.bits); }
  __host__ __device__ bool operator==(user_number other) const { return bits == other.bits; }
  __host__ __device__ bool operator<(user_number other) const { return bits < other.bits; }
};

// With `raw_pointer` and get(), as Thrust's pointers have, but it counts from its end.
struct user_iterator {
  using value_type = int;
  using raw_pointer = int*;

  int* place;

  [[nodiscard]] __host__ __device__ int* get() const { return place; }
  __host__ __device__ int& operator*() const { return place[-1]; }
  __host__ __device__ user_iterator operator+(std::int64_t offset) const { return {place - offset}; }
  __host__ __device__ std::int64_t operator-(user_iterator other) const { return other.place - place; }
};

struct user_sum {
  __host__ __device__ int operator()(int a, int b) const { return a + b; }
};

struct user_strategy : test::serial_rest {};
struct user_resource : test::counting_resource {};

__global__ void use_parts(user_number* totals) {
  __shared__ gpuprim::block_workspace<user_number, 64> workspace;
  const user_number one(1);
  const user_number in_warp = gpuprim::shuffle(gpuprim::warp_reduce(one) + gpuprim::warp_exclusive_scan(one, one), 0);
  const user_number rank = gpuprim::block_exclusive_scan(workspace, one, in_warp);
  const user_number sum = gpuprim::block_reduce(workspace, gpuprim::block_inclusive_scan(workspace, one));
  if (threadIdx.x == 0) {
    gpuprim::atomic_update(totals, rank + sum);
  }
}
// NOLINTEND(misc-use-internal-linkage)

} // namespace trapped

POLICY_TEST("no function in an element's namespace is ever considered") {
  test::check_every_algorithm<trapped::user_number>(policy, where, test::sized(3'000, 700'000));
  test::check_axes_and_bins<trapped::user_number>(policy, where, 3'000);
  test::check_sorts<trapped::user_number>(policy, where, 9'000);
  test::check_thrust_algorithms<trapped::user_number>(policy, where, 3'000);
}

POLICY_TEST("nor one beside an iterator, an operator or a resource") {
  trapped::user_resource resource;
  const auto supplied = policy.with(resource);
  const test::buffer<int> data(where, std::vector<int>{4, 3, 2, 1});
  const test::buffer<int> result(where, std::vector<int>(4));
  const trapped::user_iterator first{data.end()};
  const trapped::user_iterator out{result.end()};
  const trapped::user_sum sum;

  CHECK(gpuprim::inner_product(supplied, first, first + 4, first, 0, sum, sum) == 20);
  gpuprim::inclusive_scan(supplied, first, first + 4, out, sum);
  CHECK_HOLDS(result, {10, 6, 3, 1});
  const test::buffer<int> counts(where, 3);
  gpuprim::histogram(supplied, out, out + 4, gpuprim::edge_bins(first, first + 4),
                     trapped::user_iterator{counts.end()});
  CHECK_HOLDS(counts, {1, 0, 1});
}

GPU_TEST("nor one beside a strategy, nor by the parts") {
  using trapped::user_number;
  test::check_every_algorithm<user_number>(gpuprim::make_policy<trapped::user_strategy>(gpuprim::tuned),
                                           test::place::device, 100);

  const test::element_buffer<user_number> total(test::place::device, test::numbers{0});
  gpuprim::detail::execute(gpuprim::tuned, {}, [&](auto /*strategy*/, auto& call) {
    gpuprim::launch(gpuprim::detail::strategy_call_access::wrap(call), trapped::use_parts, {1, 64}, total.begin());
  });
  total.expect({(33 + 64 * 65 / 2) % 256});
}

// A policy's type lies in gpuprim::detail, so these calls look there too.
HOST_TEST("an unqualified call finds only the public function") {
  using namespace gpuprim;
  const int keys[] = {1, 1, 0, 2};
  const int values[] = {4, 3, 2, 1};
  int out[5] = {};
  int unique[4] = {};
  int count = 0;
  const auto sum = [](int a, int b) { return a + b; };
  const auto is_one = [](int x) { return x == 1; };
  const auto are_equal = [](int a, int b) { return a == b; };

  CHECK(inner_product(host, keys, keys + 4, values, 0, sum, sum) == 14);
  CHECK(offsets_from_counts(host, keys, keys + 4, out) == out + 5);
  CHECK(copy_if(host, values, values + 4, keys, out, is_one) == out + 2);
  CHECK(reduce_by_key(host, keys, keys + 4, values, unique, out, are_equal, sum).second == out + 3);
  reduce_by_key_into(host, keys, keys + 4, values, unique, out, &count, are_equal, sum);
  CHECK(count == 3);
  copy_if_into(host, values, values + 4, keys, out, &count, is_one);
  CHECK(count == 2);
}
