#pragma once

// How the renderer asks its caller for pixels.

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "image/pixels.h"
#include "plan/step.h"
#include "render/canvas.h"
#include "render/pixels/survey.h"

namespace glow {

/// The channels of one image, which a caller supplies a band of rows at a time: a part of a file, or pixels
/// in memory. Its functions are called from many threads.
class Stream {
 public:
  /// What it lines up with.
  enum class Fit { beauty, stretched_to_beauty, stretched_to_each_cell };

  struct Facts {
    /// For messages: its name, and where it has the position that is 0, 0 to the renderer.
    std::string name;
    int left = 0;
    int top = 0;
    /// Bands are best a multiple of this high.
    int block_rows = 1;
    /// Reading a band does not mean decoding those above it.
    bool can_seek = true;
    Fit fit = Fit::beauty;
  };

  explicit Stream(Facts facts) : facts_(std::move(facts)) {}
  virtual ~Stream() = default;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  const Facts& facts() const { return facts_; }

  /// `channel` as it is stored, with any others that come at no further cost, over what `rows` of the beauty
  /// need. Where a plane has no samples it is black.
  virtual std::map<size_t, Plane> read(Range rows, size_t channel) const = 0;
  /// Its rows where they lie, if they are RGB or RGBA floats that the kernels can take as they are:
  /// interleaved on the host, or in any layout on a GPU.
  virtual std::optional<Pixels> interleaved(Range /*rows*/) const { return std::nullopt; }

  /// Planes from read(), or made of them, where they lie on the beauty.
  RgbPlanes place(const RgbPlanes& colour, Range rows) const;
  /// Its own rows that correspond to `rows` of the beauty. Bands do not share any.
  Range own_rows(Range rows) const;

 protected:
  /// Makes its window `own` cover `display`, which has another size.
  void stretch(const Box& own, const Box& display);
  /// Its own rows that place() needs for `rows` of the beauty.
  Range rows_to_read(Range rows) const;

 private:
  Box own_;
  Box display_;
  /// Empty unless it is stretched.
  std::vector<Step> stretch_;
  Facts facts_;
};

struct ChannelRef {
  const Stream* stream = nullptr;
  size_t channel = 0;

  auto operator<=>(const ChannelRef&) const = default;
};

/// Red, green and blue. Grey is one channel three times.
using ChannelRefs = std::array<ChannelRef, 3>;

inline ChannelRefs grey(const ChannelRef& channel) { return {channel, channel, channel}; }

/// The streams over some rows of the beauty, each read when first asked for. The band of a cell shows only
/// that cell, in the place of the first.
class Band {
 public:
  explicit Band(Range rows) : rows_(rows) {}
  /// Over `rows` of a cell. The cells of a row share `sheet`, so that they decode it only once.
  Band(Range rows, const Canvas& canvas, const Cell& cell, std::shared_ptr<Band> sheet);

  /// Of the same cell.
  Band with_rows(Range rows) const;
  size_t cell() const { return sheet_ ? cell_.index : 0; }

  Range rows() const { return rows_; }
  const Plane& operator[](const ChannelRef& ref);
  RgbPlanes operator[](const ChannelRefs& refs) {
    return {(*this)[refs[0]], (*this)[refs[1]], (*this)[refs[2]]};
  }
  /// Planes of `stream`, or made of them, where they lie on this band.
  RgbPlanes place(const Stream& stream, const RgbPlanes& colour) const;
  /// What `decode` gave for this `input`, if that was the last to ask. Several nodes may read one input.
  RgbPlanes decoded(const void* input, const std::function<RgbPlanes()>& decode);

  /// Every value in a channel of identifiers, as id_bits() has them.
  const std::set<uint32_t>& ids_in(const ChannelRef& ref);
  /// As Stream::interleaved(), if `refs` are that stream's red, green and blue.
  std::optional<Pixels> interleaved(const ChannelRefs& refs);
  /// Of the colour of those rows, which are scanned once. Absent for a stream that has none.
  std::optional<Content> content_of(const Stream& stream);
  /// The channels that have been asked for.
  const std::set<ChannelRef>& used() const { return used_; }

 private:
  const Plane& stored(const ChannelRef& ref);
  Plane own_part(const Plane& of_sheet) const;

  Range rows_;
  Canvas canvas_;
  Cell cell_;
  /// Null but for a cell.
  std::shared_ptr<Band> sheet_;
  std::pair<const void*, RgbPlanes> last_decoded_;
  std::map<ChannelRef, Plane> planes_;
  std::set<ChannelRef> used_;
  std::map<const Stream*, Content> contents_;
  std::map<ChannelRef, std::set<uint32_t>> ids_;
};

/// Identifiers on the host, as four bytes each: a uint32 as it is, anything else as a float.
Plane id_bits(const Plane& plane);

}  // namespace glow
