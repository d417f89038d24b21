#pragma once

#include <nanobind/ndarray.h>

#include <string>

#include "image/pixels.h"

namespace glow::python {

/// A caller's array where it lies, which this keeps alive.
class Array {
 public:
  /// `exporter` speaks DLPack or the buffer protocol, or is a DLPack capsule. `name` is its argument's.
  Array(std::string name, nanobind::handle exporter, bool will_be_written);

  nanobind::tuple shape() const;
  /// As NumPy names it.
  std::string dtype() const;

  /// `axes` has one of the letters N, H, W and C for each dimension. An array of one image stands for each of
  /// so many `images`.
  Pixels pixels(std::string_view axes, int images) const;

 private:
  std::string name_;
  nanobind::ndarray<nanobind::ro> array_;
};

}  // namespace glow::python
