// Reduce and scan by segments and by keys.
#include "../algorithm.hpp"

namespace bench {
namespace {

void describe_segments(catalogue& all) {
  const auto describe = [&](const char* name, bool has_keys) -> algorithm& {
    algorithm& added = all.add(name, "segments", {element::f32});
    added.copies = 8;
    added.has_keys = has_keys;
    added.has_segments = !has_keys;
    return added;
  };
  algorithm& segmented_reduce = describe("segmented_reduce", false);
  algorithm& segmented_scan = describe("segmented_scan", false);
  algorithm& reduce_by_key = describe("reduce_by_key", true);
  algorithm& scan_by_key = describe("scan_by_key", true);

  for (const int64_t length : {4, 32, 256, 4096, 1 << 24, 0}) {
    const auto add = [&](algorithm& kind, segmentation cut, const goals& aims) {
      workload work = kind.sized(element::f32, 1 << 27);
      work.cut = cut;
      work.length = length;
      kind.add_row(work, aims);
    };
    const segmentation cut = length > 0 ? segmentation::offsets : segmentation::mixed;
    add(segmented_reduce, cut, length == 4096 ? goals{{"limit", 0.80}, {"CUB", 0.97}} : of_limit(0.80));
    add(segmented_scan, cut, of_limit(0.85));
    if (length > 0) {
      add(segmented_reduce, segmentation::equal, of_limit(0.94));
      add(segmented_scan, segmentation::equal, of_limit(0.85));
    }
    add(reduce_by_key, cut, {{"CUB", 1.1}});
    add(scan_by_key, cut, {{"CUB", 1.05}});
  }
}

const registration segments_registration(describe_segments);

} // namespace
} // namespace bench
