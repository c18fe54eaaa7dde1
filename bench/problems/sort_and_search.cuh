// Thrust has no histogram. The usual way is to sort the samples' bins, and search for where each ends.
#pragma once

#include "contenders.cuh"

namespace bench {

// Key is uint8_t, uint16_t or uint32_t. Keys from `bins` up are not counted.
template <class Key>
void sort_and_search(reusing_allocator& allocator, Key* keys, int64_t size, std::uint32_t* counts, int64_t bins);

} // namespace bench
