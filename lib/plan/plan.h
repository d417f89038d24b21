#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "image/box.h"
#include "image/colour_space.h"
#include "look/look.h"
#include "plan/filter_bank.h"

namespace glow {

/// One filter along one axis.
struct Step {
  enum class Kind {
    /// Down the columns, by the bank.
    vertical,
    /// Along the rows, by a sliding bank.
    slide,
    /// Along the rows, by any bank.
    resample,
    /// Along the rows, to the next coarser level. Uses only the bank's outputs.
    halve,
    /// Along the rows, to the next finer level. Uses only the bank's outputs.
    enlarge
  };

  Kind kind;
  FilterBank bank;
  /// For halve and enlarge: the fine position where coarse pixel 0 starts.
  int origin = 0;
  /// For halve: the edge pixels repeat outwards, where otherwise there is black.
  bool repeats_edge = false;
};

/// The rows that `steps` read to make `rows`.
Range rows_needed(std::span<const Step> steps, Range rows);

/// Steps that are run one after another on an earlier buffer.
struct Path {
  size_t from = 0;
  std::vector<Step> steps;
};

/// A buffer: the sum of its paths.
struct Stage {
  std::string name;
  Box box;
  std::vector<Path> paths;
};

/// How light spreads, as buffers that are made in turn.
struct Spread {
  /// Takes strips of the source, as they are decoded, to their share of the first buffer.
  std::vector<Step> descent;
  /// The first has no paths. The last is the glow over the frame, which is only ever made in strips.
  std::vector<Stage> stages;
  /// What a flat source of 1 becomes.
  double gain = 1;

  /// Appends a stage and gives its index.
  size_t add(Stage stage);
};

/// What a Plan needs to know of an image.
struct Geometry {
  /// The output's data window.
  Box frame;
  Box display;
  double pixel_aspect = 1;
  /// The image is stored on its side.
  bool transposed = false;
  Primaries primaries = rec709_primaries;
};

/// A Look in pixels, for one frame.
struct Plan {
  Box frame;
  /// Applied to the sum of the terms, in this order.
  Grade grade;
  std::optional<double> clamp;
  /// Saturation, tint and strength.
  Matrix colour = identity_matrix;
  Spread spread;
  Blend blend = Blend::add;
  /// What `conserve` takes out of the beauty, as a share of the source.
  Rgb drain{};
};

/// How many Gaussians, or levels of taps, the look has.
int octave_count(const Look& look);

/// `only_octave` leaves out all the others; 0 is the narrowest.
Plan make_plan(const Look& look, const Geometry& geometry, int frame_number = 0,
               std::optional<int> only_octave = std::nullopt);

}  // namespace glow
