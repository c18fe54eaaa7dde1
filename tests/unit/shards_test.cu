// The arithmetic of shards, for more ranks than any test can start.
#include "../support/operands.cuh"
#include "../support/test.cuh"

#include <gpuprim/distributed/shards.cuh>

using namespace test;
using gpuprim::detail::partition;
using gpuprim::detail::transpose_plan;
using gpuprim::distributed::shard_of;

HOST_TEST("shards are in order, cover everything, and differ by at most one") {
  for (const int ranks : {1, 2, 3, 7, 1024}) {
    for (const int64_t whole : {int64_t{0}, int64_t{5}, int64_t{1024}, int64_t{1'000'003}, INT64_MAX}) {
      int64_t next = 0;
      for (int rank = 0; rank < ranks; ++rank) {
        const auto [first, count] = shard_of(whole, rank, ranks);
        REQUIRE(first == next);
        REQUIRE((count == whole / ranks || count - 1 == whole / ranks));
        next += count;
      }
      CHECK(next == whole);
    }
  }
  CHECK_REFUSED("rank is 3", shard_of(10, 3, 3));
  CHECK_REFUSED("ranks is 0", shard_of(10, 0, 0));
  CHECK_REFUSED("size is -1", shard_of(-1, 0, 1));
  CHECK_REFUSED("rows_in has 1 sizes, but there are 2 ranks", partition::of_sizes("rows_in", {4}, 2));
  CHECK_REFUSED("rows_in is -4", partition::of_sizes("rows_in", {1, -4}, 2));
  CHECK_REFUSED("must be at most", partition::of_sizes("rows_in", {INT64_MAX, 1}, 2));
}

HOST_TEST("in a transpose, what one rank sends is what the other expects, and nothing is sent twice") {
  test::random generator;
  for (const int ranks : {1, 2, 5, 64}) {
    const partition heights = partition::of_sizes("", generator.integers<int64_t>(ranks, 0, 3), ranks);
    const partition widths = partition::even(generator.between(0, 100), ranks);
    for (int me = 0; me < ranks; ++me) {
      const transpose_plan mine{heights, widths, me};
      int64_t sent = 0;
      int64_t stacked = 0;
      for (int peer = 0; peer < ranks; ++peer) {
        REQUIRE(mine.in_send_buffer(peer).size == transpose_plan{heights, widths, peer}.in_stack(me).size);
        REQUIRE(mine.in_send_buffer(peer).first == sent);
        REQUIRE(mine.in_stack(peer).first == stacked);
        sent += peer == me ? 0 : mine.in_send_buffer(peer).size;
        stacked += mine.in_stack(peer).size;
      }
      CHECK(sent == mine.send_buffer_size());
      CHECK(sent + mine.in_stack(me).size == mine.input_size());
      CHECK(stacked == mine.output_size());
    }
  }
}
