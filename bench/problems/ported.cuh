// Calls that Thrust has under the same name. What Thrust writes is the reference.
#pragma once

#include "contenders.cuh"
#include "fields.cuh"

namespace bench {

// A function of (policy, at) that makes the call in gpuprim if the policy is gpuprim's, and otherwise in Thrust.
#define BENCH_IN_BOTH(call)                                                                                            \
  [=](const auto& policy, const operands& at) {                                                                        \
    if constexpr (gpuprim::is_policy_v<decltype(policy)>) {                                                            \
      return gpuprim::call;                                                                                            \
    } else {                                                                                                           \
      return thrust::call;                                                                                             \
    }                                                                                                                  \
  }

struct are_same_bytes {
  const unsigned char* found;
  const unsigned char* expected;

  __host__ __device__ bool operator()(int64_t i) const { return found[i] == expected[i]; }
};

// The last contender so far sets the right result.
inline void expect_result_of_last(problem& task) {
  task.out.poison();
  if (task.restore) {
    task.restore(task.out);
  }
  task.contenders.back().run(task.addresses());
  if (task.contenders.back().publish) {
    task.contenders.back().publish(task.addresses());
  }
  const memory expected(task.out.bytes());
  task.out.copy_to(expected.data());
  task.is_right = [=, out = task.out](side) {
    return all_indices(out.bytes(), are_same_bytes{out.data<unsigned char>(), expected.data<unsigned char>()});
  };
}

template <class Run>
void add_ported(problem& task, Run run) {
  add_policies(task, run);
  add_thrust(task, run);
  expect_result_of_last(task);
}

// For a call that gives the end of its output, of at most `most` elements. Only what is written counts as moved.
template <class T, class Run>
void fit_output(problem& task, int64_t most, Run run) {
  task.out = array_of<T>(most);
  int64_t written = 0;
  problem trial;
  add_thrust(trial, [&](const auto& policy, const operands& at) { written = run(policy, at) - at.result<T>(); });
  trial.contenders.back().run(task.addresses());
  task.out = task.out.front(written * static_cast<int64_t>(sizeof(T)));
}

// An element with this key, by which records are ordered and compared here.
template <class T>
struct keyed {
  using key = T;

  __host__ __device__ static T of(double number) { return convert<T>(number); }
  __host__ __device__ static key key_of(const T& element) { return element; }
};

template <class Field, int Count>
struct keyed<fields<Field, Count>> {
  using key = Field;

  __host__ __device__ static fields<Field, Count> of(double number) {
    fields<Field, Count> record{};
    for (Field& field : record.at) {
      field = convert<Field>(number);
    }
    return record;
  }
  __host__ __device__ static key key_of(const fields<Field, Count>& element) { return element.at[0]; }
};

// How many keys to draw from: four for each element, if the type has so many.
template <class T>
double key_levels(int64_t size) {
  return std::min(4.0 * static_cast<double>(size), std::ldexp(1, 8 * sizeof(typename keyed<T>::key) - 1));
}

template <class T>
struct drawn_key {
  distribution spread;
  int64_t size;
  double levels;

  __host__ __device__ T operator()(int64_t i) const { return keyed<T>::of(random_level(spread, i, i, size, levels)); }
};

template <class T>
struct key_below {
  double bound;
  typename keyed<T>::key key = convert<typename keyed<T>::key>(bound);

  __host__ __device__ bool operator()(const T& element) const { return keyed<T>::key_of(element) < key; }
};

} // namespace bench
