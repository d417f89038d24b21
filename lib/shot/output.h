#pragma once

#include <memory>

#include "io/writer.h"
#include "render/pixels/encoder.h"
#include "render/pixels/recolour.h"
#include "shot/output_layout.h"

namespace glow {

/// Turns bands of a picture into one file's channels, and writes them.
class Output {
 public:
  /// `file` is null for a frame of a movie.
  Output(const std::string& path, OutputFile* file, const OutputRole& role, const FrameJob& job,
         Inputs& inputs, RenderContext& context, Report& report);

  const Writer& writer() const { return *writer_; }
  bool needs_glow() const;
  bool holds_integers() const { return is_coded(layout_.encoding.type); }

  size_t channel_count() const { return layout_.slots.size(); }

  /// The file's channels, over the window of `picture`. `band` gives those that pass through.
  std::vector<Plane> channels(const ResultBand& picture, Band& band) const;
  /// As Writer::encode(), for those channels over whole rows of the canvas.
  Commit encode(std::span<const Plane> channels) const;
  /// Completes the file, but leaves it to be closed and published.
  void finish() const;
  /// After that, warns of what the file had no room for.
  void report_losses(Report& report) const;

 private:
  std::string path_;
  OutputRole::Kind kind_;
  OutputLayout layout_;
  const Stream* beauty_;
  Encoder encoder_;
  std::unique_ptr<Writer> writer_;
};

}  // namespace glow
