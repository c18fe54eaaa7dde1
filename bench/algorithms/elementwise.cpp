// The elementwise calls. The suite has a row for each, and a plain run times copy.
#include "elementwise.hpp"

#include "../algorithm.hpp"

namespace bench {
namespace {

void describe_elementwise(catalogue& all) {
  algorithm& added = all.add("elementwise", "elementwise", {element::i32});
  added.default_type = element::i32;
  added.makes_own_data = true;
  for (const variation& call : elementwise_calls) {
    added.add_row(added.sized(element::i32, 1 << 27, call), of_peer(0.98));
  }
}

const registration elementwise_registration(describe_elementwise);

} // namespace
} // namespace bench
