#include "render/non_finite_counts.h"

#include <fmt/format.h>

namespace glow {

NonFiniteCounts::NonFiniteCounts(Band& band, Range rows, const std::set<ChannelRef>& channels) {
  for (const ChannelRef& ref : channels) {
    // Interleaved colour is unpacked only if there is something to find in it.
    const auto content = ref.channel < 3 ? band.content_of(*ref.stream) : std::nullopt;
    if (content && content->is_finite) continue;
    const Plane& plane = band[ref];
    const Stream::Facts& facts = ref.stream->facts();
    const NonFinite found = find_non_finite(plane.cropped({plane.box().x, ref.stream->own_rows(rows)}));
    if (found.count > 0) counts_[facts.name] += {found.count, found.x + facts.left, found.y + facts.top};
  }
}

void NonFiniteCounts::add(const NonFiniteCounts& more) {
  for (const auto& [name, found] : more.counts_) counts_[name] += found;
}

void NonFiniteCounts::warn(Report& report) const {
  for (const auto& [name, found] : counts_) {
    report.warnings.push_back(
        fmt::format("{}: {} NaN or infinite sample{}, the first at {},{}; these emit no light", name,
                    found.count, found.count == 1 ? "" : "s", found.x, found.y));
  }
}

}  // namespace glow
