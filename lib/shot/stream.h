#pragma once

#include <map>
#include <mutex>
#include <set>
#include <vector>

#include "io/reader.h"
#include "plan/plan.h"

namespace glow {

/// One part of an input, lined up with the beauty and read in bands.
class Stream {
 public:
  /// Refuses a part whose display window is not the size of `display`, unless it is to `fit`.
  Stream(const Reader& reader, size_t part, const Box& display, bool fit);

  const Reader& reader() const { return reader_; }
  const Part& part() const { return reader_.parts()[index_]; }
  /// Where the file itself has the display window, which is at 0, 0 here.
  const Box& stored_display() const { return reader_.stored().parts()[index_].display; }
  /// Of all the wanted channels.
  uint64_t row_bytes() const;

  /// Channels are decoded together, so all must be asked for before the first read.
  void want(size_t channel) { wanted_.insert(channel); }
  /// Keeps up to `bytes` of what it decodes from now on, for a later pass.
  void keep(uint64_t bytes);
  std::vector<Range> kept_blocks() const;
  void stop_keeping() { keeping_ = false; }

  /// By channel, with only the wanted ones filled, over the part's own rows that `rows` of the beauty need.
  std::vector<Plane> read(Range rows) const;
  /// Planes from read(), or made of them, where they lie on the beauty.
  RgbPlanes place(const RgbPlanes& colour, Range rows) const;
  /// The part's own rows that correspond to `rows` of the beauty. Bands do not share any.
  Range own_rows(Range rows) const;

 private:
  struct Block {
    Range rows;
    std::mutex mutex;
    std::vector<Plane> planes;
  };

  std::vector<Plane> decode(Range rows) const;
  std::vector<Plane> recall(Block& block, Range rows) const;

  const Reader& reader_;
  size_t index_;
  Box display_;
  /// Empty unless the part is stretched to fit.
  std::vector<Step> stretch_;
  std::set<size_t> wanted_;
  bool keeping_ = false;
  mutable std::vector<Block> blocks_;
};

struct ChannelRef {
  const Stream* stream = nullptr;
  size_t channel = 0;

  auto operator<=>(const ChannelRef&) const = default;
};

/// The inputs over some rows of the beauty, each decoded when first asked for.
class Band {
 public:
  explicit Band(Range rows) : rows_(rows) {}

  Range rows() const { return rows_; }
  /// As Stream::read() gives it.
  const Plane& operator[](const ChannelRef& ref);
  /// Every value in a channel of identifiers, as id_bits() has them.
  const std::set<uint32_t>& ids_in(const ChannelRef& ref);
  /// The channels that have been asked for.
  const std::set<ChannelRef>& used() const { return used_; }

 private:
  Range rows_;
  std::map<const Stream*, std::vector<Plane>> planes_;
  std::set<ChannelRef> used_;
  std::map<ChannelRef, std::set<uint32_t>> ids_;
};

/// Identifiers as four bytes each: a uint32 as it is, anything else as a float.
Plane id_bits(const Plane& plane);

}  // namespace glow
