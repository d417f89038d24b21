// Filters as matrices of weights.

#include <gtest/gtest.h>

#include <map>
#include <numbers>
#include <numeric>

#include "plan/axis.h"
#include "plan/merge.h"
#include "plan/resize.h"

namespace glow::filter_test {
namespace {

using Signal = std::map<int, double>;

Signal through(const FilterBank& bank, Signal input) {
  Signal output;
  for (int i = 0; i < bank.outputs.size(); ++i) {
    for (int tap = 0; tap < bank.taps; ++tap)
      output[bank.outputs.begin + i] += bank.weights[tap * bank.stride + i] * input[bank.first[i] + tap];
  }
  return output;
}

Signal through(const std::vector<Step>& steps, Signal signal) {
  for (const Step& step : steps) signal = through(step.bank, signal);
  return signal;
}

double sum_of(const Signal& signal) {
  return std::accumulate(signal.begin(), signal.end(), 0.0,
                         [](double sum, const auto& sample) { return sum + sample.second; });
}

/// Down the pyramid, a blur, and up again.
std::vector<Step> gaussian(const Axis& axis, double sigma) {
  const int level = axis.level_for(sigma);
  std::vector<Step> steps{axis.blur(level, sigma, 5, 1)};
  for (int finer = level - 1; finer >= 0; --finer) {
    steps.insert(steps.begin(), axis.halve(finer));
    steps.push_back(axis.enlarge(finer));
  }
  return steps;
}

TEST(Filters, APyramidGivesTheGaussianOfAnyWidth) {
  const Axis axis(Direction::y, {-700, 700}, 3, Edge::black);
  for (const double sigma : {1.0, 3.3, 10.0, 47.0, 120.0}) {
    const Signal halo = through(gaussian(axis, sigma), {{5, 1}});
    const double peak = 1 / (sigma * std::sqrt(2 * std::numbers::pi));
    for (const auto& [place, value] : halo)
      ASSERT_NEAR(value, peak * std::exp(-std::pow((place - 5) / sigma, 2) / 2), 0.005 * peak) << sigma;
  }
}

TEST(Filters, AMirrorKeepsEnergyAndBlackLosesIt) {
  for (const int size : {1, 2, 37, 200}) {
    const auto energy = [&](Edge edge) {
      return sum_of(through(gaussian(Axis(Direction::y, {4, 4 + size}, 0, edge), 20), {{4, 1}}));
    };
    EXPECT_NEAR(energy(Edge::mirror), 1, 1e-3) << size;
    EXPECT_LT(energy(Edge::black), 0.52) << size;
  }
}

TEST(Filters, MergedStepsDoTheSameInFewer) {
  const std::vector<Step> steps = gaussian(Axis(Direction::y, {0, 300}, 0, Edge::mirror), 30);
  const std::vector<Step> fewer = merged(steps);
  EXPECT_LT(fewer.size(), steps.size());
  const Signal input{{0, 1}, {123, 2}, {299, 3}};
  Signal got = through(fewer, input);
  for (const auto& [place, value] : through(steps, input)) EXPECT_NEAR(got[place], value, 1e-7);
}

TEST(Filters, AveragingAreasKeepsTheMean) {
  for (const int size : {1, 3, 16, 49})
    EXPECT_NEAR(sum_of(through(average_areas(Direction::y, {-9, 41}, {0, size}).bank, {{7, 50}})), size,
                1e-4);
}

TEST(Filters, EdgesPutTheRightPixelOutside) {
  const Range range{10, 13};
  EXPECT_EQ(pixel_for(9, range, Edge::mirror), 10);
  EXPECT_EQ(pixel_for(14, range, Edge::mirror), 11);
  EXPECT_EQ(pixel_for(17, range, Edge::mirror), 11);
  EXPECT_EQ(pixel_for(-100, range, Edge::clamp), 10);
  EXPECT_EQ(pixel_for(13, range, Edge::black), std::nullopt);
}

}  // namespace
}  // namespace glow::filter_test
