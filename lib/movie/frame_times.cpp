#include "movie/frame_times.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "image/part.h"
#include "io/frames.h"

namespace glow {
namespace {

/// Visits the fields of each line that is not empty.
void for_each_row(const Process& process,
                  const std::function<void(const std::vector<std::string_view>&)>& visit) {
  std::string text;
  std::array<char, 1 << 14> piece{};
  while (const size_t count = process.read(std::as_writable_bytes(std::span(piece)))) {
    text.append(piece.data(), count);
    const size_t whole = text.rfind('\n') + 1;
    for (const std::string_view line : split(std::string_view(text).substr(0, whole), '\n')) {
      if (!line.empty()) visit(split(line, ','));
    }
    text.erase(0, whole);
  }
}

std::optional<int64_t> ticks_in(std::string_view text) {
  const auto number = to_number(text);
  return number ? std::optional(std::llround(*number)) : std::nullopt;
}

}  // namespace

PacketList::PacketList(std::string path, Arguments input)
    : path_(std::move(path)),
      input_(std::move(input)),
      ffprobe_(path_, "ffprobe", asking_for("packet=pts,duration,flags")) {}

Arguments PacketList::asking_for(const std::string& entries) const {
  Arguments arguments{"-select_streams", "V:0", "-show_entries", entries, "-of", "csv"};
  append(arguments, input_);
  return arguments;
}

void PacketList::read(const std::string& container) {
  std::optional<int64_t> first_key;
  int64_t latest = std::numeric_limits<int64_t>::min();
  for_each_row(ffprobe_, [&](const auto& fields) {
    if (fields.size() < 4 || fields[0] != "packet") return;
    const auto time = ticks_in(fields[1]);
    if (!first_key && fields[3].starts_with('K')) first_key = time;
    if (fields[3].find('D') != std::string_view::npos) {
      has_hidden_ = true;
      return;
    }
    has_doubtful_ = has_doubtful_ || !time || !first_key || *time < *first_key;
    times_.push_back(time.value_or(0));
    check_count(path_, std::ssize(times_), most_frames, "frames");
    if (times_.back() < latest) return;
    latest = times_.back();
    last_duration_ = ticks_in(fields[2]).value_or(0);
  });
  ffprobe_.finish();
  // Other errors are those of decoders that it tries, such as the sound's.
  if (const size_t own = ffprobe_.errors().find('[' + container); own != std::string::npos)
    ffprobe_.fail_with_its_reason(own);
}

std::vector<int64_t> PacketList::times_by_decoding() const {
  Process ffprobe(path_, "ffprobe", asking_for("frame=best_effort_timestamp"));
  std::vector<int64_t> times;
  for_each_row(ffprobe, [&](const auto& fields) {
    if (fields.size() >= 2 && fields[0] == "frame") times.push_back(ticks_in(fields[1]).value_or(0));
  });
  ffprobe.finish();
  return times;
}

void PacketList::settle_times(MovieFacts& facts, int64_t length) {
  std::vector<int64_t>& times = facts.timing.times;
  // VP8 has packets that look like frames, and are never shown.
  times = has_doubtful_ || facts.codec == "vp8" ? times_by_decoding() : std::move(times_);
  if (times.empty()) fail("{}: holds no frames", path_);
  facts.starts_abruptly = has_hidden_ || has_doubtful_;
  std::ranges::sort(times);
  // An encoder takes no two frames at one time.
  for (size_t i = 1; i < times.size(); ++i) times[i] = std::max(times[i], times[i - 1] + 1);

  // Where frames are stored out of order, an MP4's durations are not those of the frames that they stand
  // beside.
  const int64_t left = times.front() + length - times.back();
  const int64_t usual = std::llround(1 / (facts.frames_a_second.value() * facts.timing.tick.value()));
  const int64_t own = last_duration_ > 0 ? last_duration_ : std::max<int64_t>(usual, 1);
  times.push_back(times.back() + (left > 0 ? left : own));
}

}  // namespace glow
