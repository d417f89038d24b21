#include "render/band.h"

#include "device/device.h"
#include "plan/resize.h"
#include "render/pixels/samples.h"
#include "render/pixels/windows.h"

namespace glow {

using Fit = Stream::Fit;

void Stream::stretch(const Box& own, const Box& display) {
  own_ = own;
  display_ = display;
  stretch_ = resize(own, display);
}

RgbPlanes Stream::place(const RgbPlanes& colour, Range rows) const {
  if (stretch_.empty()) return colour;
  const Box window{display_.x, overlap(display_.y, rows)};
  return window.empty() ? RgbPlanes{} : filtered(colour, own_, stretch_, window);
}

Range Stream::own_rows(Range rows) const {
  if (stretch_.empty()) return rows;
  const auto convert = [&](int y) {
    return own_.y.begin + static_cast<int>(int64_t{y - display_.y.begin} * own_.height() / display_.height());
  };
  return {convert(rows.begin), convert(rows.end)};
}

Range Stream::rows_to_read(Range rows) const {
  return stretch_.empty() ? rows : rows_needed(stretch_, overlap(rows, display_.y));
}

Band::Band(Range rows, const Canvas& canvas, const Cell& cell, std::shared_ptr<Band> sheet)
    : rows_(rows), canvas_(canvas), cell_(cell), sheet_(std::move(sheet)) {}

Band Band::with_rows(Range rows) const {
  if (!sheet_) return Band(rows);
  const Range in_output = rows.moved(cell_.place.y.begin - canvas_.cell().place.y.begin);
  return {rows, canvas_, cell_, std::make_shared<Band>(canvas_.input_rows(in_output))};
}

Plane Band::own_part(const Plane& of_sheet) const {
  const Box first = canvas_.cell().picture;
  const Plane moved =
      of_sheet.moved(first.x.begin - cell_.picture.x.begin, first.y.begin - cell_.picture.y.begin);
  const Box own = overlap(moved.box(), {first.x, overlap(first.y, rows_)});
  return own.empty() ? Plane(moved.type(), {}) : framed(moved, own);
}

const Plane& Band::stored(const ChannelRef& ref) {
  used_.insert(ref);
  if (!planes_.contains(ref)) {
    for (auto& [channel, plane] : ref.stream->read(rows_, ref.channel))
      planes_.try_emplace({ref.stream, channel}, std::move(plane));
  }
  return planes_[ref];
}

const Plane& Band::operator[](const ChannelRef& ref) {
  const Fit fit = ref.stream->facts().fit;
  if (!sheet_ || fit == Fit::stretched_to_each_cell) return stored(ref);
  const Plane& whole = sheet_->stored(ref);
  // A stream of another size has no cells until it is placed.
  if (fit != Fit::beauty) return whole;
  if (!planes_.contains(ref)) planes_[ref] = own_part(whole);
  return planes_[ref];
}

RgbPlanes Band::place(const Stream& stream, const RgbPlanes& colour) const {
  if (!sheet_ || stream.facts().fit != Fit::stretched_to_beauty) return stream.place(colour, rows_);
  return each_plane(stream.place(colour, sheet_->rows_), [&](const Plane& plane) { return own_part(plane); });
}

RgbPlanes Band::decoded(const void* input, const std::function<RgbPlanes()>& decode) {
  if (last_decoded_.first != input) last_decoded_ = {input, decode()};
  return last_decoded_.second;
}

std::optional<Pixels> Band::interleaved(const ChannelRefs& refs) {
  if (sheet_) return std::nullopt;
  const Stream* stream = refs[0].stream;
  auto pixels = refs == ChannelRefs{{{stream, 0}, {stream, 1}, {stream, 2}}} ? stream->interleaved(rows_)
                                                                             : std::nullopt;
  if (pixels) used_.insert(refs.begin(), refs.end());
  return pixels;
}

std::optional<Content> Band::content_of(const Stream& stream) {
  const auto pixels = stream.interleaved(rows_);
  if (!pixels || pixels->first.gpu) return std::nullopt;
  if (!contents_.contains(&stream)) contents_[&stream] = glow::content_of(*pixels);
  return contents_[&stream];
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

Plane id_bits(const Plane& plane) {
  return cpu_device().fetch(plane.type() == SampleType::uint32 ? plane : to_float(plane));
}

}  // namespace glow
