#pragma once

#include <array>
#include <vector>

#include "fit/samples.h"

namespace glow {

/// The strongest edges of one picture, to be sought in another. A glow leaves edges where they are.
class Edges {
 public:
  explicit Edges(const RgbPlanes& picture);

  /// With those of `other`, moved back by `shift`: 1 if they are in proportion, and near 0 if unrelated.
  double correlation(const RgbPlanes& other, SamplePoints::Pixel shift = {}) const;
  /// 0, 0 unless another shift is plainly better.
  SamplePoints::Pixel shift_in(const RgbPlanes& other) const;

 private:
  struct Mark {
    SamplePoints::Pixel pixel;
    std::array<float, 2> contrast;
  };

  /// The furthest shift that is tried.
  int reach_;
  std::vector<Mark> marks_;
};

}  // namespace glow
