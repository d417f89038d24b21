#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "image/box.h"
#include "image/colour_space.h"
#include "image/plane.h"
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
    /// Along the rows, by the binomial bank to the next coarser level.
    halve,
    /// Along the rows, by the binomial bank to the next finer level.
    enlarge
  };

  Kind kind;
  FilterBank bank;
  /// For halve and enlarge: the fine position where coarse pixel 0 starts.
  int origin = 0;
  /// For halve: the edge pixels repeat outwards, where otherwise there is black.
  bool repeats_edge = false;

  struct Across {
    FilterBank bank;
    /// The most inputs under `row_padding` of its outputs.
    int span;
  };
  /// For a vertical step that merged() has made: a filter along the rows as well.
  std::optional<Across> across;
};

/// The rows that `steps` read to make `rows`.
Range rows_needed(std::span<const Step> steps, Range rows);

/// All that `steps` can make of an input over `box`.
Box box_after(std::span<const Step> steps, Box box);

/// Steps that are run one after another on an earlier buffer.
struct Path {
  size_t from = 0;
  std::vector<Step> steps;
};

/// What a point of light becomes.
struct PointSpread {
  /// In units of a pixel's height. Angles are in degrees.
  struct Star {
    int arms;
    double angle;
    Rgb lengths;
    double sigma;
    double pixel_width;
  };
  struct Picture {
    RgbPlanes image;
    /// What each channel is resized to.
    std::array<Box, 3> places;
  };
  /// Its diffraction pattern.
  struct Aperture {
    /// 0 for a circle.
    int blades;
    double angle;
    /// In the place of the blades, unless it is empty.
    Plane image;
    /// Where a circle's first dark ring would be in green light, in pixels.
    double ring_x;
    double ring_y;
    /// The pattern grows as this power of the wavelength: 1 in nature.
    double colour_spread;
  };

  std::variant<Star, Picture, Aperture> shape;
  /// Around the point, which is at 0, 0.
  Box box;
  bool is_grey;
  /// The same only for the same picture.
  std::string key;
};

struct Convolution {
  /// Normalised before use.
  PointSpread spread;
  Edge edge;
  double gain;
};

/// A buffer: the sum of its paths, or the convolution of the buffer that its one path starts from.
struct Stage {
  std::string name;
  Box box;
  std::vector<Path> paths;
  std::optional<Convolution> convolution;
};

/// One way in which light spreads, as buffers that are made in turn.
struct Spread {
  /// Of red, green and blue.
  Range channels{0, 3};
  /// Takes strips of the source, as they are decoded, to their share of the first buffer.
  std::vector<Step> descent;
  /// The first has no paths. The last is the glow over the frame, which is only ever made in strips.
  std::vector<Stage> stages;

  /// Appends a stage and gives its index.
  size_t add(Stage stage);
};

/// The images that a look names, as finite floats.
struct LensImages {
  RgbPlanes kernel;
  Plane aperture;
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
  /// The picture is an object on a clear background, with nothing beyond its frame.
  bool is_cut_out = false;
};

/// A Look in pixels, for one frame.
struct Plan {
  Box frame;
  /// Applied to the sum of the terms, in this order.
  Grade grade;
  std::optional<double> clamp;
  /// Saturation and tint.
  Matrix colour = identity_matrix;
  /// The glow is their sum. Each has its strength in its weights.
  std::vector<Spread> spreads;
  /// For the alpha-add blend: the look's blur, normalised.
  std::optional<Spread> alpha_spread;
  Blend blend = Blend::add;
  /// What `conserve` takes out of the beauty, as a share of the source.
  Rgb drain{};
};

/// How many Gaussians, or levels of taps, the look has.
int octave_count(const Look& look);

/// How much wider than the look says each channel spreads.
Rgb dispersion_scales(const Look& look);

/// `only_octave` leaves out everything else; 0 is the narrowest.
Plan make_plan(Look look, const Geometry& geometry, const LensImages& images = {}, int frame_number = 0,
               std::optional<int> only_octave = std::nullopt);

}  // namespace glow
