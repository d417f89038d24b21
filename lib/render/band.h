#pragma once

// How the renderer asks its caller for pixels.

#include <map>
#include <optional>
#include <set>
#include <string>

#include "image/pixels.h"
#include "render/pixels/survey.h"

namespace glow {

/// The channels of one image, which a caller supplies a band of rows at a time: a part of a file, or pixels
/// in memory. Its functions are called from many threads.
class Stream {
 public:
  struct Facts {
    /// For messages: its name, and where it has the position that is 0, 0 to the renderer.
    std::string name;
    int left = 0;
    int top = 0;
    /// Bands are best a multiple of this high.
    int block_rows = 1;
    /// Reading a band does not mean decoding those above it.
    bool can_seek = true;
  };

  explicit Stream(Facts facts) : facts_(std::move(facts)) {}
  virtual ~Stream() = default;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  const Facts& facts() const { return facts_; }

  /// `channel` as it is stored, with any others that come at no further cost, over what `rows` of the beauty
  /// need. Where a plane has no samples it is black.
  virtual std::map<size_t, Plane> read(Range rows, size_t channel) const = 0;
  /// Its rows where they lie, if they are interleaved RGB or RGBA floats that the kernels can take as they
  /// are.
  virtual std::optional<Pixels> interleaved(Range /*rows*/) const { return std::nullopt; }

  // A stream of another size than the beauty overrides these.
  /// Planes from read(), or made of them, where they lie on the beauty.
  virtual RgbPlanes place(const RgbPlanes& colour, Range /*rows*/) const { return colour; }
  /// Its own rows that correspond to `rows` of the beauty. Bands do not share any.
  virtual Range own_rows(Range rows) const { return rows; }

 private:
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

/// The streams over some rows of the beauty, each read when first asked for.
class Band {
 public:
  explicit Band(Range rows) : rows_(rows) {}

  Range rows() const { return rows_; }
  const Plane& operator[](const ChannelRef& ref);
  RgbPlanes operator[](const ChannelRefs& refs) {
    return {(*this)[refs[0]], (*this)[refs[1]], (*this)[refs[2]]};
  }
  /// Every value in a channel of identifiers, as id_bits() has them.
  const std::set<uint32_t>& ids_in(const ChannelRef& ref);
  /// As Stream::interleaved(), if `refs` are that stream's red, green and blue.
  std::optional<Pixels> interleaved(const ChannelRefs& refs);
  /// Of the colour of those rows, which are scanned once. Absent for a stream that has none.
  std::optional<Content> content_of(const Stream& stream);
  /// The channels that have been asked for.
  const std::set<ChannelRef>& used() const { return used_; }

 private:
  Range rows_;
  std::map<ChannelRef, Plane> planes_;
  std::set<ChannelRef> used_;
  std::map<const Stream*, Content> contents_;
  std::map<ChannelRef, std::set<uint32_t>> ids_;
};

/// Identifiers on the host, as four bytes each: a uint32 as it is, anything else as a float.
Plane id_bits(const Plane& plane);

}  // namespace glow
