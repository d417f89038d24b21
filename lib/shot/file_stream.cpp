#include "shot/file_stream.h"

#include <algorithm>

#include "base/error.h"

namespace glow {

FileStream::FileStream(const Reader& reader, size_t part, const Box& display, Fit fit)
    : Stream({.name = reader.path(),
              .left = reader.stored().parts()[part].display.x.begin,
              .top = reader.stored().parts()[part].display.y.begin,
              .block_rows = reader.parts()[part].block_rows,
              .can_seek = reader.format().is_exr(),
              .fit = fit == Fit::stretched_to_beauty && reader.parts()[part].display.same_size(display)
                         ? Fit::beauty
                         : fit}),
      reader_(reader),
      index_(part) {
  const Part& own = this->part();
  if (!own.unreadable.empty()) fail("{}: {}", reader.path(), own.unreadable);
  if (own.display.same_size(display)) return;
  if (fit == Fit::beauty) {
    fail("{}: is {}x{} but the beauty is {}x{}; render them at one size, or use --fit-mask", reader.path(),
         own.display.width(), own.display.height(), display.width(), display.height());
  }
  stretch(own.display, display);
}

uint64_t FileStream::row_bytes() const {
  uint64_t pixel = 0;
  for (const size_t channel : wanted_) pixel += size_of(part().channels[channel].type);
  return pixel * part().data.width();
}

void FileStream::keep(uint64_t bytes) {
  const int height = round_up(32, part().block_rows);
  const std::vector<Range> pieces = cut(part().data.y, height);
  blocks_ = std::vector<Block>(std::min<uint64_t>(pieces.size(), bytes / (row_bytes() * height)));
  for (size_t i = 0; i < blocks_.size(); ++i) blocks_[i].rows = pieces[i];
  keeping_ = true;
}

std::vector<Range> FileStream::kept_blocks() const {
  std::vector<Range> rows;
  std::ranges::transform(blocks_, std::back_inserter(rows), &Block::rows);
  return rows;
}

FileStream::Planes FileStream::decode(Range rows) const {
  const std::vector<size_t> channels(wanted_.begin(), wanted_.end());
  Planes planes;
  for (size_t i = 0; Plane& plane : reader_.read(index_, channels, rows))
    planes[channels[i++]] = std::move(plane);
  return planes;
}

FileStream::Planes FileStream::recall(Block& block, Range rows) const {
  const std::scoped_lock lock(block.mutex);
  if (block.planes.empty()) block.planes = decode(block.rows);
  Planes planes = block.planes;
  for (auto& [channel, plane] : planes) plane = plane.cropped({part().data.x, rows});
  return planes;
}

FileStream::Planes FileStream::read(Range rows, size_t /*channel*/) const {
  rows = overlap(rows_to_read(rows), part().data.y);

  std::vector<Planes> pieces;
  Range rest = rows;
  for (Block& block : blocks_) {
    if (overlap(block.rows, rows).empty()) continue;
    if (!keeping_ && block.planes.empty()) break;
    pieces.push_back(recall(block, rows));
    rest.begin = block.rows.end;
  }
  if (pieces.empty() || !rest.empty()) pieces.push_back(decode(rest));
  if (pieces.size() == 1) return pieces[0];

  Planes planes;
  for (const size_t channel : wanted_) {
    planes[channel] = Plane(part().channels[channel].type, {part().data.x, rows});
    for (const auto& piece : pieces) planes[channel].paste(piece.at(channel));
  }
  return planes;
}

}  // namespace glow
