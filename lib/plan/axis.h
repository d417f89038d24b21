#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "look/look.h"
#include "plan/geometry.h"
#include "plan/operations.h"
#include "plan/step.h"

namespace glow {

enum class Direction { x, y };

/// A step with these taps: of the kind `along_rows` for x, and vertical for y.
Step make_step(Direction direction, Step::Kind along_rows, Range outputs, const TapSource& source);

/// The same, for taps on `inputs` whose two ends may meet. A bank with taps at both ends would be as wide as
/// the image. So where the `edge` wraps, a step comes first that repeats each end beyond the other, and taps
/// may then lie outside `inputs` too.
std::vector<Step> make_steps(Direction direction, Step::Kind along_rows, Range outputs, Range inputs,
                             Edge edge, const TapSource& source);

/// One axis of the pyramid. Level 0 is the frame, and each level has half the pixels of the one before,
/// plus a margin that holds whatever the binomial filter spills over the edge.
class Axis {
 public:
  /// The grid is anchored at `origin`, so that a changing data window does not move it.
  Axis(Direction direction, Range frame, int origin, Edge edge);

  Range pixels(int level) const;
  /// The coarsest level that can hold a Gaussian of `sigma` pixels of the frame accurately.
  int level_for(double sigma) const;

  /// From `level` to the next coarser one.
  Step halve(int level) const;
  /// To `level` from the next coarser one.
  Step enlarge(int level) const;
  /// What is left to do on `level`, between halving and enlarging, for a Gaussian cut off at `reach` sigmas.
  std::vector<Step> blur(int level, double sigma, double reach, double weight) const;
  /// From `inputs` of the level `from` to all of the level `to`, scaled about `centre`, which keeps the
  /// light's energy. First it is blurred, so that with the way down and up its sigma is `sigma` pixels of the
  /// frame.
  Step scale(int from, Range inputs, int to, double centre, double factor, double sigma) const;
  /// Where a level has the centre of its pixel 0, in a frame whose pixel 0 runs from 0 to 1.
  double start_of(int level) const;
  /// `level` with its mirror images or its repeats, over `outputs`.
  std::vector<Step> extend(int level, Range outputs) const;

 private:
  int origin_of(int level) const { return level == 0 ? origin_ : 0; }
  double effective(double sigma) const;
  /// Calls `visit` with each place within `radius` of `level` that mirrors or repeats `position` there.
  void for_each_image(int level, int position, double radius, const std::function<void(double)>& visit) const;

  Direction direction_;
  Range frame_;
  int origin_;
  Edge edge_;
};

/// How many times each axis has been halved. They are independent, for stretched glows and thin images.
struct Level {
  int x = 0;
  int y = 0;
  int halvings() const { return x + y; }
  bool is_no_coarser_than(Level other) const { return x <= other.x && y <= other.y; }
  auto operator<=>(const Level&) const = default;
};

/// Both axes of the pyramid.
struct Levels {
  Levels(const Geometry& geometry, Edge edge);

  Box box(Level level) const { return {x.pixels(level.x), y.pixels(level.y)}; }
  Level level_for(Reach sigma) const { return {x.level_for(sigma.x), y.level_for(sigma.y)}; }
  /// As Axis::blur(), down and then across.
  std::vector<Step> blur(Level level, Reach sigma, double reach, double weight) const;
  LevelGrid grid(Level level, double pixel_aspect) const;
  std::vector<Step> down(Level fine, Level coarse) const;
  std::vector<Step> up(Level coarse, Level fine) const;

  Axis x;
  Axis y;
};

/// What the way down to `level` adds to a light's variance, in that level's pixels. So does the way up.
double variance_of_the_way(int level);

/// Of a Gaussian of `sigma` pixels of the frame, what the way down to `level` and up again leaves to do, in
/// that level's pixels.
double remaining_sigma(int level, double sigma);

/// The sigma, in pixels, below which a line would show the grid that it is drawn on.
constexpr double finest_detail = 0.6;

/// The coarsest level on which there remains that much of a Gaussian of `sigma` pixels of the frame.
int halvings_for_detail(double sigma);

inline bool repeats_the_frame(Edge edge) { return edge == Edge::mirror || edge == Edge::wrap; }

/// The pixel of `range` that `edge` puts at `position`, which may be outside it. Absent for black.
std::optional<int> pixel_for(int position, Range range, Edge edge);

}  // namespace glow
