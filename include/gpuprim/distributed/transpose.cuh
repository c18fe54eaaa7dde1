// Transpose across ranks, as transpose_plan draws it: one message for each pair of ranks, and one local transpose.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/distributed/policy.cuh>
#include <gpuprim/distributed/shards.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/matrix_shape.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/transform.cuh>
#include <gpuprim/transpose.cuh>
#include <gpuprim/transpose/dispatch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Element i of a block of columns.
template <class In>
struct block_element {
  In corner;
  index_t cols;
  index_t pitch;

  __device__ value_t<In> operator()(index_t i) const { return detail::load(corner, i / cols * pitch + i % cols); }
};

// One group, so that no message waits for another.
template <class T>
ncclResult_t swap_blocks(const transpose_plan& plan, int ranks, const T* send_buffer, T* stack, ncclComm_t comm,
                         cudaStream_t stream) {
  ncclResult_t status = ncclGroupStart();
  if (status != ncclSuccess) {
    return status;
  }
  const auto keep_failure = [&](ncclResult_t next) {
    status = next != ncclSuccess && next != ncclInProgress ? next : status;
  };
  for (int peer = 0; peer < ranks; ++peer) {
    if (const distributed::shard block = plan.in_send_buffer(peer); peer != plan.me && block.size > 0) {
      keep_failure(ncclSend(send_buffer + block.first, block.size * sizeof(T), ncclChar, peer, comm, stream));
    }
    if (const distributed::shard block = plan.in_stack(peer); peer != plan.me && block.size > 0) {
      keep_failure(ncclRecv(stack + block.first, block.size * sizeof(T), ncclChar, peer, comm, stream));
    }
  }
  const ncclResult_t ended = ncclGroupEnd(); // even after a failure, or the thread's later calls would join this group
  return status != ncclSuccess ? status : ended;
}

template <class Local, class In, class Out>
void transpose_shard(across_ranks<Local> strategy, gpu_call& call, In in, Out out, const transpose_plan& plan) {
  using element = value_t<In>;
  const scratch<element> send_buffer(call, plan.send_buffer_size());
  const scratch<element> stack(call, plan.output_size());
  for (int peer = 0; peer < strategy.link.ranks(); ++peer) {
    if (const distributed::shard block = plan.in_send_buffer(peer); block.size > 0) {
      element* const packed =
          peer == plan.me ? stack.data() + plan.in_stack(peer).first : send_buffer.data() + block.first;
      const block_element<In> at{in + plan.cols[peer].first, plan.cols[peer].size, plan.cols.size()};
      detail::run_transform(strategy.local, call, block.size, packed, identity{}, detail::computed_by<element>(at));
    }
  }
  strategy.link.exchange(call, [&](ncclComm_t comm, cudaStream_t stream) {
    return detail::swap_blocks(plan, strategy.link.ranks(), send_buffer.data(), stack.data(), comm, stream);
  });
  if (plan.output_size() > 0) {
    detail::run_transpose(strategy.local, call, detail::as_input(stack.data()), out,
                          matrix_shape{plan.rows.size(), plan.cols[plan.me].size});
  }
}

template <class Local, class In, class Out>
Out transpose_across(const distributed_policy<Local>& policy, In in, Out out, partition rows, partition cols) {
  detail::checked_shape(rows.size(), cols.size());
  const transpose_plan plan{std::move(rows), std::move(cols), policy.link.rank()};
  const region input = detail::region_of("in", in, plan.input_size());
  const region output = detail::region_of("out", out, plan.output_size());
  detail::require_apart(output, input);
  detail::execute(policy, {input, output}, [&](auto strategy, gpu_call& call) {
    detail::transpose_shard(strategy, call, detail::carried_input<false>(in), detail::as_output(out), plan);
  });
  return out + plan.output_size();
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
