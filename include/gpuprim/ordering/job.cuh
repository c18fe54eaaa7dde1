// The work of one sort as the strategies see it. Each pass moves the keys and values between two places, their home and
// a spare copy in scratch, and the first one reads the input. In a sort in place, the input is the home.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/runtime/scratch.cuh>

namespace gpuprim::detail {

enum class side : std::uint8_t { input, home, spare };

// The side that a pass writes if `later` more passes follow. The last one writes home.
__host__ __device__ inline side side_before(index_t later) { return later % 2 == 0 ? side::home : side::spare; }

// The keys, or the values.
template <class In, class Home>
struct column {
  using value_type = value_t<Home>;
  static constexpr bool exists = true;
  static constexpr int bytes = size_of<value_type>;

  In input;
  Home home;
  bool is_in_place;
  value_type* spare = nullptr;

  // These two call use(an iterator), once for all three sides if those are pointers.
  template <class Use>
  __device__ void read(side from, Use use) const {
    if constexpr (std::is_same_v<In, const value_type*> && std::is_pointer_v<Home>) {
      use(from == side::input ? input : from == side::home ? home : spare);
    } else if constexpr (std::is_same_v<In, Home>) {
      from == side::spare ? use(spare) : use(from == side::input ? input : home);
    } else {
      from == side::input ? use(input) : write(from, use);
    }
  }

  template <class Use>
  __device__ void write(side to, Use use) const {
    if constexpr (std::is_pointer_v<Home>) {
      use(to == side::home ? home : spare);
    } else {
      to == side::home ? use(home) : use(spare);
    }
  }

  // Calls use(the elements from `left` on, those from `right` on).
  template <class Use>
  __device__ void read_runs(side from, index_t left, index_t right, Use use) const {
    read(from, [&](auto in) { use(in + left, in + right); });
  }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  [[nodiscard]] __host__ __device__ value_type get(side from, index_t index) const {
    if (from == side::input) {
      return detail::load(input, index);
    }
    if (from == side::home) {
      return detail::load(home, index);
    }
    return spare[index];
  }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void move(side from, index_t source, side to, index_t target) const {
    if (to == side::home) {
      detail::store(home, target, get(from, source));
    } else {
      spare[target] = get(from, source);
    }
  }
};

// The values of a sort that has only keys.
template <>
struct column<absent, absent> {
  using value_type = unsigned char;
  static constexpr bool exists = false;
  static constexpr int bytes = 0;

  absent input;
  value_type* spare = nullptr;

  [[nodiscard]] __host__ __device__ static absent get(side /*from*/, index_t /*index*/) { return {}; }
  __host__ __device__ void move(side /*from*/, index_t /*source*/, side /*to*/, index_t /*target*/) const {}
};

using no_values = column<absent, absent>;

template <class In, class Home>
column<In, Home> copied_column(In input, Home home) {
  return {input, home, false};
}

template <class Home>
column<input_t<Home>, Home> column_in_place(Home home) {
  return {detail::as_input(home), home, true};
}

// One side of a column, as an array.
template <class Column>
struct column_side {
  const Column& elements;
  side which;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ typename Column::value_type operator[](index_t index) const { return elements.get(which, index); }
};

// The sides that passes visit if, as in a radix sort, none can write where it reads.
struct sort_route {
  int passes;
  bool starts_at_home; // of the keys or the values

  [[nodiscard]] __host__ __device__ side after(int done) const {
    return done == 0 ? side::input : detail::side_before(starts_at_home ? done : passes - done);
  }
};

template <class Keys, class Values, class Order>
struct sort_job {
  using keys_type = Keys;
  using values_type = Values;
  using order_type = Order;
  using key = typename Keys::value_type;
  using value = typename Values::value_type;
  static constexpr bool has_values = Values::exists;
  static constexpr int widest_bytes = max_of(Keys::bytes, Values::bytes);
  // compute-sanitizer's initcheck does not see a bulk store, and would report every later read of the scratch.
  static constexpr bool may_store_in_bulk = false;

  device_size size;
  Keys keys;
  Values values;
  Order order;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void move(side from, index_t source, side to, index_t target) const {
    keys.move(from, source, to, target);
    values.move(from, source, to, target);
  }

  [[nodiscard]] __host__ __device__ sort_route route_of(int passes) const {
    return {passes, keys.is_in_place || values_are_in_place(false)};
  }

  [[nodiscard]] __host__ __device__ bool is_home(side where) const {
    return where == side::home || (where == side::input && keys.is_in_place && values_are_in_place(true));
  }

private:
  [[nodiscard]] __host__ __device__ bool values_are_in_place([[maybe_unused]] bool if_there_are_none) const {
    if constexpr (has_values) {
      return values.is_in_place;
    } else {
      return if_there_are_none;
    }
  }
};

template <class Keys, class Values, class Order>
sort_job<Keys, Values, Order> job_of(const device_size& size, const Keys& keys, const Values& values,
                                     const Order& order) {
  return {size, keys, values, order};
}

// Scratch for a copy of a column.
template <class Call, class Column>
scratch<typename Column::value_type, Call> room_for(Call& call, const Column& elements, index_t size) {
  if constexpr (Column::exists) {
    return {call, size, elements.input};
  } else {
    return {call, 0};
  }
}

// Calls use(the job, with its spare copies).
template <class Call, class Job, class Use>
void with_spares(Call& call, Job job, Use use) {
  const auto keys = detail::room_for(call, job.keys, job.size.most());
  const auto values = detail::room_for(call, job.values, job.size.most());
  job.keys.spare = keys.data();
  job.values.spare = values.data();
  use(job);
}

} // namespace gpuprim::detail
