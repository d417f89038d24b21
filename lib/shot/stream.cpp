#include "shot/stream.h"

#include <algorithm>

#include "base/error.h"
#include "plan/resize.h"
#include "render/samples.h"

namespace glow {

Stream::Stream(const Reader& reader, size_t part, const Box& display, bool fit)
    : reader_(reader), index_(part), display_(display) {
  const Part& own = this->part();
  if (!own.unreadable.empty()) fail("{}: {}", reader.path(), own.unreadable);
  if (own.display.same_size(display)) return;
  if (!fit) {
    fail("{}: is {}x{} but the beauty is {}x{}; render them at one size, or use --fit-mask", reader.path(),
         own.display.width(), own.display.height(), display.width(), display.height());
  }
  stretch_ = resize(own.display, display);
}

uint64_t Stream::row_bytes() const {
  uint64_t pixel = 0;
  for (const size_t channel : wanted_) pixel += size_of(part().channels[channel].type);
  return pixel * part().data.width();
}

void Stream::keep(uint64_t bytes) {
  const int height = round_up(32, part().block_rows);
  const std::vector<Range> pieces = cut(part().data.y, height);
  blocks_ = std::vector<Block>(std::min<uint64_t>(pieces.size(), bytes / (row_bytes() * height)));
  for (size_t i = 0; i < blocks_.size(); ++i) blocks_[i].rows = pieces[i];
  keeping_ = true;
}

std::vector<Range> Stream::kept_blocks() const {
  std::vector<Range> rows;
  std::ranges::transform(blocks_, std::back_inserter(rows), &Block::rows);
  return rows;
}

std::vector<Plane> Stream::decode(Range rows) const {
  const std::vector<size_t> channels(wanted_.begin(), wanted_.end());
  std::vector<Plane> planes(part().channels.size());
  for (size_t i = 0; Plane& plane : reader_.read(index_, channels, rows))
    planes[channels[i++]] = std::move(plane);
  return planes;
}

std::vector<Plane> Stream::recall(Block& block, Range rows) const {
  const std::scoped_lock lock(block.mutex);
  if (block.planes.empty()) block.planes = decode(block.rows);
  std::vector<Plane> planes = block.planes;
  for (Plane& plane : planes) plane = plane.cropped({part().data.x, rows});
  return planes;
}

std::vector<Plane> Stream::read(Range rows) const {
  rows = stretch_.empty() ? own_rows(rows) : rows_needed(stretch_, overlap(rows, display_.y));
  rows = overlap(rows, part().data.y);

  std::vector<std::vector<Plane>> pieces;
  Range rest = rows;
  for (Block& block : blocks_) {
    if (overlap(block.rows, rows).empty()) continue;
    if (!keeping_ && block.planes.empty()) break;
    pieces.push_back(recall(block, rows));
    rest.begin = block.rows.end;
  }
  if (pieces.empty() || !rest.empty()) pieces.push_back(decode(rest));
  if (pieces.size() == 1) return pieces[0];

  std::vector<Plane> planes(part().channels.size());
  for (const size_t channel : wanted_) {
    planes[channel] = Plane(part().channels[channel].type, {part().data.x, rows});
    for (const auto& piece : pieces) planes[channel].paste(piece[channel]);
  }
  return planes;
}

RgbPlanes Stream::place(const RgbPlanes& colour, Range rows) const {
  const Box& own = part().display;
  if (stretch_.empty()) return colour;
  const Box window{display_.x, overlap(display_.y, rows)};
  return window.empty() ? RgbPlanes{} : filtered(colour, own, stretch_, window);
}

Range Stream::own_rows(Range rows) const {
  const Range own = part().display.y;
  const auto convert = [&](int y) {
    return own.begin + static_cast<int>(int64_t{y - display_.y.begin} * own.size() / display_.height());
  };
  return {convert(rows.begin), convert(rows.end)};
}

const Plane& Band::operator[](const ChannelRef& ref) {
  used_.insert(ref);
  if (!planes_.contains(ref.stream)) planes_[ref.stream] = ref.stream->read(rows_);
  return planes_[ref.stream][ref.channel];
}

const std::set<uint32_t>& Band::ids_in(const ChannelRef& ref) {
  const auto [entry, is_new] = ids_.try_emplace(ref);
  const Plane ids = is_new ? id_bits((*this)[ref]) : Plane{};
  for (int y = ids.box().y.begin; y < ids.box().y.end; ++y) {
    const auto row = ids.row<const uint32_t>(y);
    for (size_t x = 0; x < row.size(); ++x) {
      if (x == 0 || row[x] != row[x - 1]) entry->second.insert(row[x]);
    }
  }
  return entry->second;
}

Plane id_bits(const Plane& plane) { return plane.type() == SampleType::uint32 ? plane : to_float(plane); }

}  // namespace glow
