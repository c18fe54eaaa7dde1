// What every test file starts with.
#pragma once

#include "buffer.hpp"
#include "random.hpp"

#include <gpuprim/policy.cuh>

#include <doctest/doctest.h>

#include <cstdint>
#include <ostream>
#include <string>
#include <vector>

namespace test {

using std::int64_t;

// Where the policy's data lives.
template <class Policy>
constexpr place place_of(const Policy& /*policy*/) {
  return std::is_same_v<Policy, gpuprim::any_policy> ? place::device : place::host;
}

inline int multiprocessor_count() {
  int count = 0;
  REQUIRE(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0) == cudaSuccess);
  return count;
}

class stream {
public:
  stream() { REQUIRE(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking) == cudaSuccess); }
  stream(const stream&) = delete;
  stream& operator=(const stream&) = delete;
  ~stream() { cudaStreamDestroy(handle_); }

  [[nodiscard]] cudaStream_t get() const { return handle_; }
  void wait() const { REQUIRE(cudaStreamSynchronize(handle_) == cudaSuccess); }

private:
  cudaStream_t handle_ = nullptr;
};

inline std::int64_t free_memory() {
  std::size_t available = 0;
  std::size_t total = 0;
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  REQUIRE(cudaMemGetInfo(&available, &total) == cudaSuccess);
  return static_cast<std::int64_t>(available);
}

// The message of the Exception that `call` throws.
template <class Exception = std::invalid_argument, class Call>
std::string message_of(Call call) {
  try {
    call();
  } catch (const Exception& exception) {
    return exception.what();
  }
  return "nothing was thrown";
}

inline bool contains(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

} // namespace test

#define CHECK_HOLDS(buffer, ...) CHECK((buffer).difference_from(__VA_ARGS__) == "")

#define CHECK_REFUSED(part, ...)                                                                                       \
  do {                                                                                                                 \
    const std::string message = test::message_of([&] { static_cast<void>(__VA_ARGS__); });                             \
    CHECK_MESSAGE(test::contains(message, part), message);                                                             \
  } while (false)

// NOLINTBEGIN(bugprone-macro-parentheses): doctest takes the title as it stands
#define HOST_TEST(title) TEST_CASE(title* doctest::test_suite("host"))
#define GPU_TEST(title) TEST_CASE(title* doctest::test_suite("gpu"))

// Each defines a test whose body has `policy`, and `where` for its buffers.
#define GPU_POLICY_TEST(title) GPU_POLICY_TEST_AS(title, "gpu", DOCTEST_ANONYMOUS(body_))
#define LARGE_TEST(title) GPU_POLICY_TEST_AS(title, "large", DOCTEST_ANONYMOUS(body_))
#define POLICY_TEST(title) POLICY_TEST_AS(title, DOCTEST_ANONYMOUS(body_))

#define UNDER_GPU_POLICIES(title, suite, body)                                                                         \
  TEST_CASE(title* doctest::test_suite(suite)) {                                                                       \
    for (const gpuprim::any_policy& policy : gpuprim::gpu_policies()) {                                                \
      INFO("policy ", std::string(policy.name()));                                                                     \
      body(policy, test::place::device);                                                                               \
    }                                                                                                                  \
  }

#define GPU_POLICY_TEST_AS(title, suite, body)                                                                         \
  static void body(const gpuprim::any_policy& policy, test::place where);                                              \
  UNDER_GPU_POLICIES(title, suite, body)                                                                               \
  static void body(const gpuprim::any_policy& policy, [[maybe_unused]] test::place where)

// The two titles differ because doctest drops a second case with the same title and line.
#define POLICY_TEST_AS(title, body)                                                                                    \
  template <class Policy>                                                                                              \
  static void body(const Policy& policy, test::place where);                                                           \
  HOST_TEST(title ", on the host") { body(gpuprim::host, test::place::host); }                                         \
  UNDER_GPU_POLICIES(title, "gpu", body)                                                                               \
  template <class Policy>                                                                                              \
  static void body(const Policy& policy, [[maybe_unused]] test::place where)
// NOLINTEND(bugprone-macro-parentheses)
