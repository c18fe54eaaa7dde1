// One piece of work under a policy named on the command line, then under all of them.
//
//   switch_policies [naive | shared_memory | warp_shuffle | tuned]
#include <gpuprim/gpuprim.cuh>

#include <thrust/device_vector.h>
#include <thrust/iterator/counting_iterator.h>

#include <iostream>

int main(int argc, char** argv) try {
  const gpuprim::any_policy chosen{argc > 1 ? argv[1] : "tuned"};

  constexpr int count = 1 << 22;
  thrust::device_vector<int> last_digits(count);
  thrust::device_vector<int> at_most(10);
  const auto numbers = thrust::make_counting_iterator<long long>(0);

  // How many squares end in each digit or a lower one?
  const auto work = [&](gpuprim::any_policy policy) {
    gpuprim::transform(policy, numbers, numbers + count, last_digits.begin(),
                       [] __device__(long long n) { return n * n % 10; });
    gpuprim::histogram(policy, last_digits.begin(), last_digits.end(), gpuprim::index_bins(10), at_most.begin());
    gpuprim::inclusive_scan(policy, at_most.begin(), at_most.end(), at_most.begin());
    return at_most[4]; // compare checks that every policy gives the same
  };

  work(chosen);
  std::cout << chosen.name() << ": " << at_most[4] << " of " << at_most[9] << " squares end in 0 to 4\n\n";

  std::cout << gpuprim::compare(work);
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
