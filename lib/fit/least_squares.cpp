#include "fit/least_squares.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <unsupported/Eigen/NNLS>

namespace glow {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Keeps unknowns that do the same, or nothing, near where they are.
constexpr double damping = 2e-6;
/// The weight of a condition that has to hold, where that of an unknown's own effect is 1.
constexpr double stiff = 1e5;

Eigen::Map<const Eigen::VectorXf> vector_of(const Samples& samples) {
  return {&samples[0], static_cast<Index>(samples.size())};
}

/// The x of at least `lowest` that minimises x' gram x / 2 - pull' x.
VectorXd minimum_above(const MatrixXd& gram, const VectorXd& pull, const VectorXd& lowest) {
  const Eigen::LLT<MatrixXd> cholesky(gram);
  const MatrixXd root = cholesky.matrixU();
  Eigen::NNLS<MatrixXd> nnls(root, 10 * root.cols());
  return lowest + nnls.solve(cholesky.matrixL().solve(pull) - root * lowest);
}

}  // namespace

Samples solve(std::span<Unknown> unknowns, const Samples& slopes, const Samples& residual,
              const Samples& weights, size_t keep_sum_of) {
  const Index count = std::ssize(unknowns);
  const VectorXd roots = vector_of(weights).cwiseSqrt().cast<double>();
  const VectorXd scales = vector_of(slopes).cast<double>().cwiseProduct(roots);
  MatrixXd columns(roots.size(), count);
  // Each unknown is measured in units that give its column a length of 1.
  VectorXd unit(count);
  VectorXd lowest(count);
  VectorXd highest(count);
  for (Index i = 0; i < count; ++i) {
    const Unknown& unknown = unknowns[i];
    columns.col(i) = vector_of(unknown.effect).cast<double>().cwiseProduct(scales);
    const double length = columns.col(i).norm();
    unit[i] = length > 0 ? 1 / length : 1;
    lowest[i] = (unknown.lowest - unknown.value) / unit[i];
    highest[i] = (unknown.highest - unknown.value) / unit[i];
  }
  MatrixXd gram = MatrixXd::Zero(count, count);
  VectorXd pull(count);
  const VectorXd target = vector_of(residual).cast<double>().cwiseProduct(roots);
  for (Index i = 0; i < count; ++i) {
    pull[i] = columns.col(i).dot(target) * unit[i];
    for (Index j = 0; j <= i; ++j)
      gram(i, j) = gram(j, i) = columns.col(i).dot(columns.col(j)) * unit[i] * unit[j];
  }
  gram.diagonal().array() += damping;
  if (const auto summed = static_cast<Index>(keep_sum_of); summed > 0) {
    const VectorXd sum = unit.head(summed).normalized();
    gram.topLeftCorner(summed, summed) += stiff * sum * sum.transpose();
  }

  // NNLS knows only lower bounds, so an unknown that passes its upper one is tied to it.
  VectorXd change = minimum_above(gram, pull, lowest);
  for (Index tied = 0, worst = 0; tied < count && (change - highest).maxCoeff(&worst) > 0; ++tied) {
    gram(worst, worst) += stiff;
    pull[worst] += stiff * highest[worst];
    highest[worst] = std::numeric_limits<double>::infinity();
    change = minimum_above(gram, pull, lowest);
  }

  Samples effect(residual.size());
  for (Index i = 0; i < count; ++i) {
    Unknown& unknown = unknowns[i];
    const double value = std::clamp(unknown.value + change[i] * unit[i], unknown.lowest, unknown.highest);
    if (!std::isfinite(value)) continue;
    effect += static_cast<float>(value - unknown.value) * unknown.effect;
    unknown.value = value;
  }
  return effect;
}

}  // namespace glow
