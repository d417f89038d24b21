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
  Output(OutputFile& file, const OutputRole& role, const FrameJob& job, Inputs& inputs, int threads,
         Report& report);

  const Writer& writer() const { return *writer_; }
  bool needs_glow() const;
  bool uses_view() const { return !layout_.view.empty(); }

  /// As Writer::encode(). `band` gives the channels that pass through.
  Commit encode(const ResultBand& picture, Band& band) const;
  /// Completes the file, but leaves it to be published.
  void finish() const;
  /// After that, warns of what the file had no room for.
  void report_losses(Report& report) const;

 private:
  OutputFile& file_;
  OutputRole::Kind kind_;
  OutputLayout layout_;
  const Stream* beauty_;
  Encoder encoder_;
  std::unique_ptr<Writer> writer_;
};

}  // namespace glow
