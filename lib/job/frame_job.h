#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/format.h"
#include "look/fields.h"
#include "look/look.h"

namespace glow {

/// What the outputs hold.
struct Show {
  enum class Kind { result, source, glow, octave, buffers };
  Kind kind = Kind::result;
  /// From 1, the narrowest.
  int octave = 0;
};

/// Values of one field, to be compared on a contact sheet.
using Wedge = std::vector<Setting>;

enum class AlphaChoice { automatic, keep, opaque };

/// One frame's files, and what to do with them.
struct FrameJob {
  std::string beauty;
  std::string mask;
  std::vector<std::string> outputs;
  std::string glow_out;
  std::optional<int> frame;

  Look look;
  Show show;
  std::vector<Wedge> wedges;

  std::string beauty_layer;
  bool fit_mask = false;
  std::string colour_space;

  std::string add_layer;
  std::optional<SampleType> type;
  std::optional<Compression> compression;
  std::string view;
  AlphaChoice alpha = AlphaChoice::automatic;

  bool makes_sheet() const { return show.kind == Show::Kind::buffers || !wedges.empty(); }
  /// Every file that it may read, and that it writes.
  std::vector<std::string> files_read() const;
  std::vector<std::string> files_written() const;
};

Show parse_show(std::string_view text);
/// FIELD=A,B,C, or FIELD=A;B;C where values hold commas.
Wedge parse_wedge(std::string_view text);

/// Whether the name of a --specular term is that of a file, not of a layer.
bool names_a_file(const Term& specular);

/// Throws a usage Error for options that cannot work together, without touching a file.
void check_options(const FrameJob& job);

/// Throws a usage Error if any of `written` is one of `read`, or is there twice.
void check_collisions(const std::vector<std::string>& read, const std::vector<std::string>& written);

}  // namespace glow
