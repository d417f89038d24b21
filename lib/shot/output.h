#pragma once

#include <memory>

#include "io/writer.h"
#include "shot/glow_pass.h"
#include "shot/output_layout.h"
#include "shot/recolour.h"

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
  Commit encode(const Picture& picture, Band& band) const;
  /// Completes the file, but leaves it to be published.
  void finish() const;
  /// After that, warns of what the file had no room for.
  void report_losses(Report& report) const;

 private:
  Plane opaque(const Box& box) const;
  /// Red, green, blue and alpha, in the file's colour space.
  std::array<Plane, 4> stored_rgba(const Picture& picture) const;

  OutputFile& file_;
  OutputRole::Kind kind_;
  OutputLayout layout_;
  const Stream* beauty_;
  Recolour recolour_;
  /// The light that the file's top code stands for.
  float white_;
  std::unique_ptr<Writer> writer_;
};

}  // namespace glow
