// From a policy to its strategy: the step that all public functions share.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/misuse.cuh>
#include <gpuprim/runtime/scratch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Stream 0 is the legacy or the per-thread stream, as the caller's translation unit was compiled.
inline cudaStream_t stream_of(const call_options& options) {
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
  return options.stream != nullptr ? options.stream : cudaStreamPerThread;
#else
  return options.stream != nullptr ? options.stream : cudaStreamLegacy;
#endif
}

enum class result : std::uint8_t { stays_in_memory, is_returned };

// Checks that the policy's processor can reach `memory`, runs work(strategy, call), and waits if the call should.
template <class Policy, class Work>
void execute(const Policy& given, regions memory, Work work, [[maybe_unused]] result kind = result::stays_in_memory) {
  const auto& policy = policy_adapter<Policy>::adapt(given);
  const call_options& options = detail::policy_access::options_of(policy);
  if constexpr (is_host_policy_v<Policy>) {
    for (const region& argument : memory) {
      detail::require_host_can_reach(argument);
      detail::require_host_can_reach(argument.of_count());
    }
    if (options.has_stream && cuda_driver_is_loaded()) { // the host waits for the stream's earlier work
      gpu_call(detail::stream_of(options), {}, true).wait();
    }
    host_call call;
    work(host_strategy{}, call);
  } else {
    const bool waits = !options.has_stream || kind == result::is_returned;
    gpu_call call(detail::stream_of(options), options.resource, waits);
    for (const region& argument : memory) {
      detail::require_gpu_can_reach(argument, call.device(), call.is_capturing());
      detail::require_gpu_can_reach(argument.of_count(), call.device(), call.is_capturing());
    }
    detail::policy_access::visit_strategy(policy, [&](auto strategy) { work(strategy, call); });
    if (waits) {
      call.wait();
    }
  }
}

// The same for a call that returns a value. work(strategy, call, cell) writes it to `cell`, and it is then copied to
// `value`.
template <class Policy, class T, class Work>
void execute_for_value(const Policy& policy, regions memory, T& value, Work work) {
  const auto write_and_read = [&](auto strategy, auto& call) {
    if constexpr (is_host_policy_v<Policy>) {
      work(strategy, call, detail::address_of(value));
    } else {
      const result_scratch<T> cell(call);
      work(strategy, call, cell.data());
      cell.wait_and_read(value);
    }
  };
  detail::execute(policy, memory, write_and_read, result::is_returned);
}

// The same as execute, unless the range is empty or the policy cannot call one of the user's Functions.
template <class... Functions, class Policy, class Work>
void execute_on_range(const Policy& policy, const device_size& size, regions memory, Work work) {
  if constexpr (can_call<Policy, Functions...>()) {
    if (size.most() > 0) {
      detail::execute(policy, memory, work);
    }
  }
}

struct store_size {
  device_size size;
  index_t* out;

  __host__ __device__ void operator()(index_t /*once*/) const { *out = size.now(); }
};

// Waits for the size, if it lies on the device.
template <class Policy>
index_t size_on_host(const Policy& policy, const device_size& size) {
  index_t known = size.most();
  if (!size.is_known()) {
    detail::execute_for_value(
        policy, {detail::region_of("first", absent{}, size)}, known,
        [&](auto /*strategy*/, auto& call, index_t* cell) { detail::for_each_index(call, 1, store_size{size, cell}); });
  }
  return known;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
