// Element types with their own constructors, assignment and destructor.
#include "../support/every_algorithm.cuh"
#include "../support/serial_strategies.cuh"

#include <thrust/iterator/reverse_iterator.h>

using namespace test;

namespace {

// Ends the kernel or the process when a member runs on memory that no constructor has seen, or that has been destroyed.
class mortal {
public:
  __host__ __device__ explicit mortal(int number) : number_(number % 256) {}
  __host__ __device__ mortal(const mortal& other) : number_(other.get_number()) {}
  __host__ __device__ mortal& operator=(const mortal& other) { // NOLINT(bugprone-unhandled-self-assignment)
    insist_on_life();
    number_ = other.get_number();
    return *this;
  }
  __host__ __device__ ~mortal() {
    insist_on_life();
    *static_cast<volatile int*>(&marker_) = 0;
  }

  [[nodiscard]] __host__ __device__ int get_number() const {
    insist_on_life();
    return number_;
  }
  __host__ __device__ mortal operator+(const mortal& other) const { return mortal(get_number() + other.get_number()); }
  __host__ __device__ bool operator==(const mortal& other) const { return get_number() == other.get_number(); }
  __host__ __device__ bool operator<(const mortal& other) const { return get_number() < other.get_number(); }

private:
  static constexpr int alive = 0x600d;

  __host__ __device__ void insist_on_life() const {
    if (marker_ != alive) {
#ifdef __CUDA_ARCH__
      __trap();
#else
      std::abort();
#endif
    }
  }

  int marker_ = alive;
  int number_;
};

// NOLINTBEGIN(modernize-use-equals-default, bugprone-unhandled-self-assignment): written by hand on purpose
struct five_ints {
  int parts[5]; // NOLINT(modernize-use-default-member-init): the first depends on an argument

  __host__ __device__ explicit five_ints(int number) : parts{number % 256, 1, 2, 3, 4} {}
  __host__ __device__ five_ints(const five_ints& other) { *this = other; }
  __host__ __device__ five_ints& operator=(const five_ints& other) {
    for (int i = 0; i < 5; ++i) {
      parts[i] = other.parts[i];
    }
    return *this;
  }

  [[nodiscard]] __host__ __device__ int get_number() const { return parts[4] == 4 ? parts[0] : -1; }
  __host__ __device__ five_ints operator+(const five_ints& other) const { return five_ints(parts[0] + other.parts[0]); }
  __host__ __device__ bool operator==(const five_ints& other) const { return parts[0] == other.parts[0]; }
  __host__ __device__ bool operator<(const five_ints& other) const { return parts[0] < other.parts[0]; }

  void operator&() const = delete; // as a smart pointer might overload it
};
// NOLINTEND(modernize-use-equals-default, bugprone-unhandled-self-assignment)

// Trivially copyable, but an int replaces only half of it.
struct labelled {
  int label;
  int number;

  __host__ __device__ labelled& operator=(int given) {
    number = given;
    return *this;
  }
};

struct successor {
  __host__ __device__ int operator()(int x) const { return x + 1; }
};

} // namespace

POLICY_TEST("every algorithm constructs before it assigns, and copies only from the living") {
  check_every_algorithm<mortal>(policy, where, sized(7'000, 700'000));
  check_axes_and_bins<mortal>(policy, where, sized(7'000, 700'000));
  check_sorts<mortal>(policy, where, sized(9'000, 700'000));
  check_thrust_algorithms<mortal>(policy, where, sized(7'000, 700'000));
}

POLICY_TEST("every algorithm is right on a type with hand-written copies") {
  check_every_algorithm<five_ints>(policy, where, sized(3'000, 300'000));

  const element_buffer<five_ints> six(where, numbers{30, 50, 10, 30, 30, 30});
  const auto extremes = gpuprim::minmax_element(policy, six.begin(), six.end());
  CHECK(extremes.first - six.begin() == 2);
  CHECK(extremes.second - six.begin() == 1);
}

POLICY_TEST("such objects pass through fancy iterators") {
  const element_buffer<five_ints> data(where, numbers{1, 2, 3, 4, 5, 6});
  const auto backwards = thrust::make_reverse_iterator(data.end());
  gpuprim::inclusive_scan(policy, backwards, backwards + 6, backwards);
  data.expect({21, 20, 18, 15, 11, 6});
  gpuprim::transpose_in_place(policy, backwards, 2, 3);
  data.expect({21, 15, 20, 11, 18, 6});
}

GPU_TEST("a strategy of one's own gets such objects as they are") {
  constexpr auto serial = gpuprim::make_policy<serial_rest>(gpuprim::make_policy<serial_reduce>(gpuprim::tuned));
  check_every_algorithm<mortal>(serial, place::device, 100);
  check_axes_and_bins<mortal>(serial, place::device, 100);
  check_sorts<mortal>(serial, place::device, 100);
  check_thrust_algorithms<mortal>(serial, place::device, 100);
}

POLICY_TEST("an output's own assignment decides what is kept of the old element") {
  constexpr int size = 5000;
  const buffer<int> in(where, std::vector<int>(size, 1));
  const buffer<labelled> out(where, std::vector<labelled>(size, {7, 0}));
  gpuprim::transform(policy, in.begin(), in.end(), out.begin(), successor{});
  CHECK_HOLDS(out, std::vector<labelled>(size, {7, 2}));
  gpuprim::inclusive_scan(policy, in.begin(), in.end(), out.begin(), gpuprim::maximum{});
  CHECK_HOLDS(out, std::vector<labelled>(size, {7, 1}));
}
