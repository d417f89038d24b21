#include "plan/axis.h"

#include <algorithm>
#include <cmath>

#include "plan/binomial.h"

namespace glow {
namespace {

/// A narrower blur would not hide a level's grid.
constexpr double narrowest_sigma = 1.45;

int floor_half(int value) { return value >> 1; }

/// The Gaussian that remains on a level once the way down and up has done its part, in that level's pixels.
class Remainder {
 public:
  Remainder(int level, double sigma) {
    // Each binomial filter has variance 5/4 and fourth cumulant −5/8, in its fine pixels.
    const double shrink = std::ldexp(1, -2 * level);
    variance_ = sigma * sigma * shrink - 2 * variance_of_the_way(level);
    if (level > 0) kurtosis_ = 2 * 0.625 * (1 - shrink * shrink) / 15 / (variance_ * variance_);
  }

  double sigma() const { return std::sqrt(std::max(variance_, 0.0)); }

  /// Not normalised. The Hermite term gives back the tails that the binomial filters lack.
  double operator()(double distance) const {
    const double z2 = distance * distance / std::max(variance_, 1e-6);
    return std::exp(-z2 / 2) * (1 + kurtosis_ / 24 * (z2 * z2 - 6 * z2 + 3));
  }

 private:
  double variance_;
  double kurtosis_ = 0;
};

/// A Remainder at the pixels around a point, normalised.
struct Samples {
  Range offsets;
  std::vector<double> weights;

  Samples(const Remainder& gaussian, double centre, double radius, double sum)
      : offsets{static_cast<int>(std::ceil(centre - radius)),
                static_cast<int>(std::floor(centre + radius)) + 1} {
    double total = 0;
    for (int offset = offsets.begin; offset < offsets.end; ++offset) {
      total += weights.emplace_back(gaussian(offset - centre));
    }
    for (double& weight : weights) weight *= sum / total;
  }

  /// Appends those that fall on `inputs` when moved by `shift`.
  void add_taps(int shift, Range inputs, std::vector<Tap>& taps) const {
    const Range hit = overlap(offsets.moved(shift), inputs);
    for (int input = hit.begin; input < hit.end; ++input) {
      taps.push_back({input, weights[input - shift - offsets.begin]});
    }
  }
};

/// For the two vertical steps with the most pixels, between which a large image is then never written.
void merge_with_next(std::vector<Step>& steps, size_t index) {
  steps[index].bank = compose(steps[index].bank, steps[index + 1].bank);
  steps.erase(steps.begin() + static_cast<ptrdiff_t>(index) + 1);
}

}  // namespace

Step make_step(Direction direction, Step::Kind along_rows, Range outputs, const TapSource& source) {
  const Step::Kind kind = direction == Direction::x ? along_rows : Step::Kind::vertical;
  return {kind,
          make_bank(outputs, kind == Step::Kind::slide ? BankLayout::sliding : BankLayout::tight, source)};
}

std::vector<Step> make_steps(Direction direction, Step::Kind along_rows, Range outputs, Range inputs,
                             Edge edge, const TapSource& source) {
  if (edge != Edge::wrap) return {make_step(direction, along_rows, outputs, source)};
  Step filter = make_step(direction, along_rows, outputs, [&](int output, std::vector<Tap>& taps) {
    const size_t first = taps.size();
    source(output, taps);
    // Each tap moves to the repeat of its pixel that is nearest to the others.
    const int middle = along_rows == Step::Kind::slide ? output : taps.at(first).input;
    const Range nearest = Range{0, inputs.size()}.moved(middle - inputs.size() / 2);
    for (Tap& tap : std::span(taps).subspan(first)) tap.input = *pixel_for(tap.input, nearest, edge);
  });
  Step repeat = make_step(
      direction, Step::Kind::resample, filter.bank.inputs_for(outputs),
      [&](int output, std::vector<Tap>& taps) { taps.push_back({*pixel_for(output, inputs, edge), 1}); });
  return {std::move(repeat), std::move(filter)};
}

Axis::Axis(Direction direction, Range frame, int origin, Edge edge)
    : direction_(direction), frame_(frame), origin_(origin), edge_(edge) {}

Range Axis::pixels(int level) const {
  Range range = frame_;
  for (int fine = 0; fine < level; ++fine) {
    // Out to the first pixels that see only the edge pixel and beyond, which a clamped edge may then repeat.
    range = range.moved(-origin_of(fine));
    range = {floor_half(range.begin - 3), floor_half(range.end + 2) + 1};
  }
  return range;
}

double Axis::effective(double sigma) const {
  // Between mirrors, or on a tile, anything wider gives the same flat result, to 1e-8.
  return repeats_the_frame(edge_) ? std::min(sigma, 2.0 * frame_.size()) : std::min(sigma, 1e7);
}

int Axis::level_for(double sigma) const {
  int level = 0;
  while (remaining_sigma(level + 1, effective(sigma)) >= narrowest_sigma) ++level;
  return level;
}

Step Axis::halve(int level) const {
  const bool repeats_edge = edge_ == Edge::clamp;
  const Range fine = pixels(level);
  const auto source = [&](int output, std::vector<Tap>& taps) {
    for (int t = 0; t < binomial_taps; ++t) {
      const int input = origin_of(level) + 2 * output - binomial_lead + t;
      const bool counts = repeats_edge || fine.contains(input);
      taps.push_back({std::clamp(input, fine.begin, fine.end - 1), counts ? binomial[t] : 0});
    }
  };
  Step step = make_step(direction_, Step::Kind::halve, pixels(level + 1), source);
  step.origin = origin_of(level);
  step.repeats_edge = repeats_edge;
  return step;
}

Step Axis::enlarge(int level) const {
  const auto source = [&](int output, std::vector<Tap>& taps) {
    const int position = output - origin_of(level) + binomial_lead;
    for (int t = position & 1; t < binomial_taps; t += 2)
      taps.push_back({floor_half(position - t), 2 * binomial[t]});
  };
  Step step = make_step(direction_, Step::Kind::enlarge, pixels(level), source);
  step.origin = origin_of(level);
  return step;
}

void Axis::for_each_image(int level, int position, double radius,
                          const std::function<void(double)>& visit) const {
  // The frame's edges fall anywhere between two of a level's pixels, so its images are off its grid.
  const double scale = std::ldexp(1, -level);
  const double left = (frame_.begin - origin_) * scale - 0.5 + origin_of(level);
  const double period = (edge_ == Edge::mirror ? 2 : 1) * frame_.size() * scale;
  const Range range = pixels(level);
  for (const bool reflected : {false, true}) {
    if (reflected && edge_ == Edge::wrap) break;
    const double start = reflected ? 2 * left - position : position;
    for (auto turn = static_cast<int>(std::ceil((range.begin - radius - start) / period));
         start + turn * period <= range.end - 1 + radius; ++turn) {
      if (turn != 0 || reflected) visit(start + turn * period);
    }
  }
}

std::vector<Step> Axis::extend(int level, Range outputs) const {
  const Range range = pixels(level);
  const auto source = [&](int output, std::vector<Tap>& taps) {
    const auto add_bilinear = [&](double place) {
      const auto before = static_cast<int>(std::floor(place));
      if (range.contains(before)) taps.push_back({before, 1 - (place - before)});
      if (range.contains(before + 1)) taps.push_back({before + 1, place - before});
    };
    add_bilinear(output);
    for_each_image(level, output, 1, add_bilinear);
  };
  return make_steps(direction_, Step::Kind::resample, outputs, range, edge_, source);
}

std::vector<Step> Axis::blur(int level, double sigma, double reach, double weight) const {
  const Remainder gaussian(level, effective(sigma));
  const double radius = std::ceil(reach * gaussian.sigma());
  const Samples centred(gaussian, 0, radius, weight);
  const Range range = pixels(level);

  const auto source = [&](int output, std::vector<Tap>& taps) {
    centred.add_taps(output, edge_ == Edge::clamp ? centred.offsets.moved(output) : range, taps);
    if (edge_ == Edge::clamp) {
      for (auto tap = taps.end() - centred.offsets.size(); tap != taps.end(); ++tap) {
        tap->input = std::clamp(tap->input, range.begin, range.end - 1);
      }
    } else if (repeats_the_frame(edge_)) {
      for_each_image(level, output, radius, [&](double image) {
        Samples(gaussian, image, radius, weight).add_taps(0, range, taps);
      });
    }
  };
  return make_steps(direction_, Step::Kind::slide, range, range, edge_, source);
}

double Axis::start_of(int level) const { return origin_ + std::ldexp(0.5 - origin_of(level), level); }

Step Axis::scale(int from, Range inputs, int to, double centre, double factor, double sigma) const {
  constexpr double cutoff = 4;
  const double step = std::ldexp(1 / factor, to - from);
  const double variance = std::pow(std::ldexp(sigma, -from), 2) - variance_of_the_way(from) -
                          variance_of_the_way(to) * step * step;
  const Remainder gaussian(0, std::sqrt(std::max(variance, finest_detail * finest_detail)));
  const double first = std::ldexp(centre + (start_of(to) - centre) / factor - start_of(from), -from);
  return make_step(direction_, Step::Kind::resample, pixels(to), [&](int output, std::vector<Tap>& taps) {
    const double place = first + output * step;
    const size_t before = taps.size();
    Samples(gaussian, place, cutoff * gaussian.sigma(), 1 / std::abs(factor)).add_taps(0, inputs, taps);
    // So that the bank's rows stay in order where there is nothing to read.
    if (taps.size() == before) taps.push_back({place < inputs.begin ? inputs.begin : inputs.end - 1, 0});
  });
}

Levels::Levels(const Geometry& geometry, Edge edge)
    : x(Direction::x, geometry.frame.x, geometry.display.x.begin, edge),
      y(Direction::y, geometry.frame.y, geometry.display.y.begin, edge) {}

std::vector<Step> Levels::blur(Level level, Reach sigma, double reach, double weight) const {
  return in_turn(y.blur(level.y, sigma.y, reach, weight), x.blur(level.x, sigma.x, reach, 1));
}

LevelGrid Levels::grid(Level level, double pixel_aspect) const {
  return {{x.start_of(level.x) * pixel_aspect, y.start_of(level.y)},
          {std::ldexp(pixel_aspect, level.x), std::ldexp(1, level.y)}};
}

// Vertical steps are the cheaper, so they take the side with more pixels.
std::vector<Step> Levels::down(Level fine, Level coarse) const {
  std::vector<Step> steps;
  for (int level = fine.y; level < coarse.y; ++level) steps.push_back(y.halve(level));
  if (steps.size() >= 2) merge_with_next(steps, 0);
  for (int level = fine.x; level < coarse.x; ++level) steps.push_back(x.halve(level));
  return steps;
}

std::vector<Step> Levels::up(Level coarse, Level fine) const {
  std::vector<Step> steps;
  for (int level = coarse.x - 1; level >= fine.x; --level) steps.push_back(x.enlarge(level));
  for (int level = coarse.y - 1; level >= fine.y; --level) steps.push_back(y.enlarge(level));
  if (coarse.y - fine.y >= 2) merge_with_next(steps, steps.size() - 2);
  return steps;
}

double variance_of_the_way(int level) { return 1.25 * (1 - std::ldexp(1, -2 * level)) / 3; }

double remaining_sigma(int level, double sigma) { return Remainder(level, sigma).sigma(); }

int halvings_for_detail(double sigma) {
  int halvings = 0;
  while (remaining_sigma(halvings + 1, sigma) >= finest_detail) ++halvings;
  return halvings;
}

std::optional<int> pixel_for(int position, Range range, Edge edge) {
  if (edge == Edge::black && !range.contains(position)) return std::nullopt;
  if (!repeats_the_frame(edge)) return std::clamp(position, range.begin, range.end - 1);
  const int period = (edge == Edge::mirror ? 2 : 1) * range.size();
  const int phase = ((position - range.begin) % period + period) % period;
  return range.begin + (phase < range.size() ? phase : period - 1 - phase);
}

}  // namespace glow
