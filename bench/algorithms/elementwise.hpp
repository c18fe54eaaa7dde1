// The calls that `elementwise` stands for. The first word of each is the function's name.
#pragma once

#include "../workload.hpp"

namespace bench {

inline constexpr std::array<variation, 17> elementwise_calls{{{"copy"},
                                                              {"fill"},
                                                              {"for_each in place"},
                                                              {"gather nearby"},
                                                              {"gather anywhere"},
                                                              {"scatter nearby"},
                                                              {"scatter anywhere"},
                                                              {"replace_if in place"},
                                                              {"reverse in place"},
                                                              {"reverse_copy"},
                                                              {"sequence"},
                                                              {"gather_if nearby"},
                                                              {"scatter_if nearby"},
                                                              {"replace_copy_if"},
                                                              {"swap_ranges in place"},
                                                              {"adjacent_difference"},
                                                              {"adjacent_difference in place"}}};

inline constexpr int calls_of_any_type = 10; // the others are built for i32 alone

} // namespace bench
