#include "io/frames.h"

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"

namespace glow {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view digits = "0123456789";

struct Placeholder {
  size_t length = 0;
  int width = 0;
};

/// At the start of `text`, or of length 0.
Placeholder placeholder_at(std::string_view text) {
  const auto end_of = [&](std::string_view letters, size_t from) {
    return std::min(text.find_first_not_of(letters, from), text.size());
  };
  const auto width_in = [&](size_t from, size_t to) {
    return to_integer(text.substr(from, to - from)).value_or(0);
  };
  if (text.starts_with('#')) return {end_of("#", 0), static_cast<int>(end_of("#", 0))};
  if (text.starts_with("$F") && end_of(digits, 2) <= 4)
    return {end_of(digits, 2), width_in(2, end_of(digits, 2))};
  // Not "%20d", which is an escaped blank before a word.
  const size_t letter = end_of(digits, 1);
  const bool is_printf = text.starts_with('%') && text.substr(letter).starts_with('d') &&
                         (letter <= 2 || (letter <= 4 && text[1] == '0'));
  return is_printf ? Placeholder{letter + 1, width_in(1, letter)} : Placeholder{};
}

void add_range(std::string_view text, std::vector<int>& frames) {
  const char* at = text.data();
  const char* end = at + text.size();
  bool is_valid = true;
  const auto number = [&] {
    int value = 0;
    const auto parsed = std::from_chars(at, end, value);
    is_valid = is_valid && parsed.ec == std::errc();
    at = parsed.ptr;
    return int64_t{value};
  };
  const auto skip = [&](char letter) {
    const bool is_next = at != end && *at == letter;
    if (is_next) ++at;
    return is_next;
  };

  const int64_t first = number();
  const bool is_range = skip('-');
  const int64_t last = is_range ? number() : first;
  const int64_t step = is_range && skip('x') ? number() : 1;
  if (!is_valid || at != end || step < 1)
    fail_usage("'{}' is not a frame, or a range such as 1001-1100 or 1001-1100x2", text);
  if (last < first) fail_usage("the range '{}' runs backwards", text);
  if (frames.size() + (last - first) / step >= most_frames)
    fail_usage("that is past the limit of {} frames", most_frames);
  for (int64_t frame = first; frame <= last; frame += step) frames.push_back(static_cast<int>(frame));
}

}  // namespace

FramePattern::FramePattern(std::string_view path) {
  const size_t name = path.rfind('/') + 1;
  pieces_.emplace_back(path.substr(0, name));
  for (size_t at = name; at < path.size();) {
    const auto [length, width] = placeholder_at(path.substr(at));
    if (length == 0) {
      pieces_.back() += path[at++];
    } else {
      widths_.push_back(width);
      pieces_.emplace_back();
      at += length;
    }
  }
}

FramePattern FramePattern::of_input(const std::string& path) {
  FramePattern pattern(path);
  if (std::error_code error; pattern.has_number() && fs::exists(path, error)) return literal(path);
  return pattern;
}

FramePattern FramePattern::literal(const std::string& path) {
  FramePattern pattern("");
  pattern.pieces_ = {path};
  return pattern;
}

std::string FramePattern::path(int frame) const {
  std::string text = pieces_[0];
  for (size_t i = 0; i < widths_.size(); ++i)
    text += fmt::format("{:0{}}{}", frame, widths_[i], pieces_[i + 1]);
  return text;
}

std::vector<int> FramePattern::frames_on_disk() const {
  const std::string folder = pieces_[0].substr(0, pieces_[0].rfind('/') + 1);
  std::vector<int> frames;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
    const std::string candidate = folder + entry.path().filename().string();
    if (!candidate.starts_with(pieces_[0])) continue;
    // Every length is tried, because the text after the number may start with a digit.
    const std::string_view rest = std::string_view(candidate).substr(pieces_[0].size());
    for (size_t length = 1; length <= std::min(rest.find_first_not_of(digits, 1), rest.size()); ++length) {
      const auto frame = to_integer(rest.substr(0, length));
      if (frame && path(*frame) == candidate) frames.push_back(*frame);
    }
  }
  std::ranges::sort(frames);
  frames.erase(std::ranges::unique(frames).begin(), frames.end());
  return frames;
}

std::vector<int> parse_frames(std::string_view text) {
  std::vector<int> frames;
  for (const std::string_view range : split(text, ',')) add_range(range, frames);
  std::ranges::sort(frames);
  frames.erase(std::ranges::unique(frames).begin(), frames.end());
  return frames;
}

std::string frames_text(std::span<const int> frames) {
  std::string text;
  for (size_t first = 0; first < frames.size();) {
    const auto step_after = [&](size_t i) { return int64_t{frames[i + 1]} - frames[i]; };
    size_t last = first;
    while (last + 1 < frames.size() && step_after(last) == step_after(first)) ++last;
    if (last == first + 1 && step_after(first) != 1) last = first;
    text += fmt::format("{}{}", first > 0 ? "," : "", frames[first]);
    if (last > first) text += fmt::format("-{}", frames[last]);
    if (last > first && step_after(first) != 1) text += fmt::format("x{}", step_after(first));
    first = last + 1;
  }
  return text;
}

}  // namespace glow
