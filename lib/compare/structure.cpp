#include "compare/structure.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"

namespace glow {
namespace {

void match_channels(const Part& golden, const Part& actual, PartMatch& match,
                    std::vector<std::string>& failures) {
  for (size_t c = 0; c < golden.channels.size(); ++c) {
    const auto found = std::ranges::find(actual.channels, golden.channels[c].name, &Channel::name);
    if (found == actual.channels.end()) {
      failures.push_back(fmt::format("{}{}: the channel is missing", match.label, golden.channels[c].name));
      continue;
    }
    match.golden_channels.push_back(c);
    match.actual_channels.push_back(found - actual.channels.begin());
  }
  for (const Channel& channel : actual.channels) {
    if (!std::ranges::contains(golden.channels, channel.name, &Channel::name)) {
      failures.push_back(
          fmt::format("{}{}: the channel is not in the golden file", match.label, channel.name));
    }
  }
}

void compare_headers(const Part& golden, const Part& actual, const std::string& label,
                     std::vector<std::string>& failures) {
  const auto check = [&](std::string_view what, const auto& text_of) {
    if (text_of(golden) == text_of(actual)) return;
    failures.push_back(
        fmt::format("{}the {} differs: golden {}, actual {}", label, what, text_of(golden), text_of(actual)));
  };
  check("data window", [](const Part& part) { return to_text(part.data); });
  check("display window", [](const Part& part) { return to_text(part.display); });
  check("pixel aspect", [](const Part& part) { return fmt::format("{:.3f}", part.pixel_aspect); });
  check("orientation", [](const Part& part) { return part.orientation; });
  check("count of frames", [](const Part& part) { return part.has_more_frames ? "several" : "one"; });
  check("kind of alpha", [&](const Part& part) {
    const auto has_alpha = [](const Part& side) {
      return std::ranges::contains(side.channels, "A", &Channel::name);
    };
    return has_alpha(golden) && has_alpha(actual) && part.unassociated_alpha ? "straight" : "premultiplied";
  });
  // With no label on either side, the same values are taken to mean the same, whatever their type.
  const bool is_unknown = golden.colour_space_assumed && actual.colour_space_assumed;
  if (!is_unknown && !alike(golden.colour_space, actual.colour_space)) {
    failures.push_back(fmt::format("{}the colour space differs: golden {}, actual {}", label,
                                   golden.colour_space.name(), actual.colour_space.name()));
  }
  check("colour space",
        [](const Part& part) { return part.foreign_label.empty() ? "a usual one" : part.foreign_label; });
}

}  // namespace

std::vector<PartMatch> match_parts(const Reader& golden, const Reader& actual,
                                   std::vector<std::string>& failures) {
  for (const Reader* reader : {&golden, &actual}) {
    for (const Part& part : reader->parts()) {
      if (!part.unreadable.empty()) fail("{}: {}", reader->path(), part.unreadable);
    }
  }
  const bool by_name = golden.parts().size() > 1 || actual.parts().size() > 1;
  std::vector<PartMatch> matches;
  for (size_t index = 0; index < golden.parts().size(); ++index) {
    const Part& part = golden.parts()[index];
    const auto other =
        by_name ? std::ranges::find(actual.parts(), part.name, &Part::name) : actual.parts().begin();
    if (other == actual.parts().end()) {
      failures.push_back(fmt::format("the part '{}' is missing", part.name));
      continue;
    }
    PartMatch& match = matches.emplace_back(index, other - actual.parts().begin(),
                                            by_name ? fmt::format("part '{}': ", part.name) : "",
                                            overlap(part.data, other->data));
    compare_headers(part, *other, match.label, failures);
    match_channels(part, *other, match, failures);
  }
  for (const Part& part : actual.parts()) {
    if (by_name && !std::ranges::contains(golden.parts(), part.name, &Part::name)) {
      failures.push_back(fmt::format("the part '{}' is not in the golden file", part.name));
    }
  }
  return matches;
}

}  // namespace glow
