#include "support/reference.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace test {
namespace {

/// weights[output][input]
using Matrix = std::vector<std::vector<double>>;

Matrix zeros(int outputs, int inputs) { return Matrix(outputs, std::vector<double>(inputs)); }

/// Applies `matrix` down the columns, and transposes.
Image apply_and_transpose(const Image& image, const Matrix& matrix) {
  const int width = image.data.width;
  Image result = image.cropped({0, 0, static_cast<int>(matrix.size()), width});
  for (int c = 0; c < std::ssize(image.channels); ++c) {
    for (int output = 0; output < std::ssize(matrix); ++output) {
      std::vector<double> row(width);
      for (int input = 0; input < image.data.height; ++input) {
        const double weight = matrix[output][input];
        const double* samples = &image.samples[(static_cast<size_t>(c) * image.data.height + input) * width];
        for (int x = 0; weight != 0 && x < width; ++x) row[x] += weight * samples[x];
      }
      for (int x = 0; x < width; ++x) result.at(output, x, c) = row[x];
    }
  }
  return result;
}

Image separable(const Image& image, const Matrix& across, const Matrix& down) {
  return apply_and_transpose(apply_and_transpose(image, down), across).moved_to(image.data.x, image.data.y);
}

Matrix gaussian(int size, double sigma, const std::string& edge) {
  const int radius = static_cast<int>(7 * sigma) + 1;
  std::vector<double> kernel;
  for (int offset = -radius; offset <= radius; ++offset)
    kernel.push_back(std::exp(-0.5 * offset / sigma * offset / sigma));
  const double total = std::reduce(kernel.begin(), kernel.end());
  const bool mirror = edge == "mirror";
  const bool clamp = edge == "clamp";
  Matrix matrix = zeros(size, size);
  for (int output = 0; output < size; ++output) {
    for (int offset = -radius; offset <= radius; ++offset) {
      int input = output + offset;
      if (mirror) input = (input % (2 * size) + 2 * size) % (2 * size);
      if (mirror && input >= size) input = 2 * size - 1 - input;
      if (edge == "wrap") input = (input % size + size) % size;
      if (clamp) input = std::clamp(input, 0, size - 1);
      if (input >= 0 && input < size) matrix[output][input] += kernel[offset + radius] / total;
    }
  }
  return matrix;
}

void add_bilinear(std::vector<double>& row, double position, double weight) {
  const double before = std::floor(position);
  const auto nearest = [&](double place) {
    return static_cast<size_t>(std::clamp<double>(place, 0, std::ssize(row) - 1));
  };
  row[nearest(before)] += weight * (1 - (position - before));
  row[nearest(before + 1)] += weight * (position - before);
}

}  // namespace

Image exact_glow(const Image& source, const GaussianSum& sum) {
  Image glow = source.mapped([](int, int, int) { return 0; });
  const double total = std::reduce(sum.weights.begin(), sum.weights.end());
  double sigma = sum.size;
  for (size_t k = sum.weights.size(); k-- > 0; sigma /= 2) {
    const Image blurred = separable(source, gaussian(source.data.width, sigma * sum.aspect, sum.edge),
                                    gaussian(source.data.height, sigma, sum.edge));
    for (size_t i = 0; i < glow.samples.size(); ++i)
      glow.samples[i] += sum.strength * sum.weights[k] / total * blurred.samples[i];
  }
  return glow;
}

Image tap_filter(const Image& image, const std::vector<double>& taps, const std::vector<double>& offsets) {
  const auto matrix = [&](int size) {
    Matrix weights = zeros(size, size);
    for (int output = 0; output < size; ++output) {
      for (size_t t = 0; t < taps.size(); ++t) add_bilinear(weights[output], output + offsets[t], taps[t]);
    }
    return weights;
  };
  return separable(image, matrix(image.data.width), matrix(image.data.height));
}

Image area_average(const Image& image, int width, int height) {
  const auto matrix = [](int from, int to) {
    Matrix weights = zeros(to, from);
    const double step = static_cast<double>(from) / to;
    for (int output = 0; output < to; ++output) {
      for (int input = 0; input < from; ++input) {
        weights[output][input] = std::max(0.0, std::min<double>(input + 1, (output + 1) * step) -
                                                   std::max<double>(input, output * step)) /
                                 step;
      }
    }
    return weights;
  };
  return separable(image, matrix(image.data.width, width), matrix(image.data.height, height));
}

Image bilinear_stretch(const Image& image, int width, int height) {
  const auto matrix = [](int from, int to) {
    Matrix weights = zeros(to, from);
    for (int output = 0; output < to; ++output)
      add_bilinear(weights[output], (output + 0.5) * from / to - 0.5, 1);
    return weights;
  };
  return separable(image, matrix(image.data.width, width), matrix(image.data.height, height));
}

double bilinear(const Image& image, double x, double y, int channel) {
  const auto left = static_cast<int>(std::floor(x));
  const auto top = static_cast<int>(std::floor(y));
  const auto along = [&](int row) {
    return std::lerp(image.at(left, row, channel), image.at(left + 1, row, channel), x - left);
  };
  return std::lerp(along(top), along(top + 1), y - top);
}

double mean_error(const Image& got, const Image& exact) {
  return exact.mapped([&](int x, int y, int c) { return std::abs(got.at(x, y, c) - exact.at(x, y, c)); })
             .sum() /
         exact.sum();
}

double relative_error(const Image& got, const Image& exact) {
  if (!std::isfinite(largest_difference(got, exact))) return INFINITY;
  const double floor = 0.05 * exact.sum() / static_cast<double>(exact.samples.size());
  double worst = 0;
  for (size_t i = 0; i < exact.samples.size(); ++i) {
    worst = std::max(worst, std::abs(got.samples[i] - exact.samples[i]) / (exact.samples[i] + floor));
  }
  return worst;
}

}  // namespace test
