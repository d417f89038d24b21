#pragma once

#include <string>
#include <vector>

#include "io/writer.h"
#include "render/context.h"
#include "render/pixels/encoder.h"
#include "shot/inputs.h"

namespace glow {

/// What one output is to hold.
struct OutputRole {
  enum class Kind {
    /// The beauty with its glow, and everything else of its file that the format can take.
    result,
    /// The glow and nothing else.
    glow,
    /// A contact sheet.
    sheet
  };

  Kind kind;
  Box frame;
  Box display;
  /// The beauty's alpha is a glow map or other data.
  bool alpha_is_data = false;
  /// The glow has no colour.
  bool is_grey = false;
  /// The beauty has no alpha, but the output is to have one.
  bool gains_alpha = false;
};

/// Where each channel of an output comes from, and how it is stored.
struct OutputLayout {
  struct Slot {
    enum class From { colour, alpha, opaque, glow, beauty_channel };
    From from;
    /// 0 to 2 for colour and glow.
    size_t index = 0;
  };

  WriteRequest request;
  /// One for each channel of the request.
  std::vector<Slot> slots;
  /// What the picture is in.
  ColourSpace working_space;
  /// From the picture's coordinates to the file's.
  int dx = 0;
  int dy = 0;
  Encoding encoding;
};

/// Applies the rules for types, colour spaces, alpha and compression. Reads no pixels and writes nothing.
OutputLayout lay_out(const std::string& path, const OutputRole& role, const FrameJob& job,
                     const Inputs& inputs, RenderContext& context, Report& report);

}  // namespace glow
