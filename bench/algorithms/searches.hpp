// The calls that `set_operation` stands for.
#pragma once

#include "../workload.hpp"

namespace bench {

inline constexpr std::array<variation, 4> set_operations{
    {{"union"}, {"intersection"}, {"difference"}, {"symmetric_difference"}}};

} // namespace bench
