#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "device/devices.h"
#include "image/view.h"
#include "io/file_guard.h"
#include "io/format.h"
#include "io/writer.h"
#include "look/look.h"
#include "look/settings.h"
#include "render/frame.h"
#include "render/reading/guesses.h"
#include "shot/decoded_files.h"

namespace glow {

/// Values of one field, to be compared on a contact sheet.
using Wedge = std::vector<Setting>;

enum class AlphaChoice { automatic, keep, opaque };

/// Takes a frame in the place of a file of its own.
struct FrameSink {
  const Format* format;
  std::function<std::unique_ptr<Writer>(const WriteRequest&)> open;
};

/// By the names of movies, the frames that stand in for them.
using FramesByName = std::map<std::string, std::shared_ptr<const Reader>>;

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

  DeviceChoice device;

  /// A file, a layer or channel of the inputs, or crypto:PATTERN.
  std::string protect;
  std::string beauty_layer;
  bool fit_mask = false;
  std::string colour_space;
  /// What need not be guessed from this frame's pixels.
  Guesses assumed;

  std::string add_layer;
  std::optional<SampleType> type;
  std::optional<Compression> compression;
  Viewing viewing;
  AlphaChoice alpha = AlphaChoice::automatic;

  /// One of a folder's jobs. Its options have been checked against the whole folder, and need not suit this
  /// one's formats. The folders of its outputs are made as they are needed.
  bool is_one_of_many = false;
  /// Hears of the files that turn up only as the job runs. May be null.
  FileGuard* guard = nullptr;

  /// For those of its inputs that are movies.
  FramesByName movie_frames;
  /// Where its inputs are kept for later jobs. May be null.
  DecodedFiles* decoded = nullptr;
  /// For those of its outputs that are not image files.
  std::map<std::string, FrameSink> sinks;

  /// Throws a usage Error for an output that cannot be written.
  const Format& format_of(const std::string& output) const;

  /// For each tile of a wedge, the settings on top of the look. With no wedge, one tile with none.
  std::vector<std::vector<Setting>> tiles() const;
  std::vector<Look> looks() const;
  bool makes_sheet() const { return show.kind == Show::Kind::buffers || !wedges.empty(); }
  /// Every file that it may read, and that it writes.
  std::vector<std::string> files_read() const;
  std::vector<std::string> files_written() const;
  /// The same names, but for those in wedges, to be changed.
  std::vector<std::string*> input_names();
  std::vector<std::string*> output_names();
};

Show parse_show(std::string_view text);
/// FIELD=A,B,C, or FIELD=A;B;C where values hold commas.
Wedge parse_wedge(std::string_view text);

/// For options that take a layer or a file.
bool names_a_file(const std::string& name);

/// The pattern, where `protect` gives one.
std::optional<std::string> protected_objects(const FrameJob& job);

/// Throws a usage Error for an animated look on a frame with no number.
void check_frame_number(const FrameJob& job);

/// Throws a usage Error for options that cannot work together, without touching a file.
void check_options(const FrameJob& job);
/// The part of that which is about a contact sheet.
void check_sheet(const FrameJob& job);

/// Throws a usage Error that says so of the first option in `viewing`.
[[noreturn]] void fail_without_integers(const Viewing& viewing, std::string_view advice);

/// Tells `guard` of the job's files.
void announce_files(const FrameJob& job, FileGuard& guard);

}  // namespace glow
