#pragma once

#include <map>
#include <string>
#include <string_view>
#include <variant>

namespace glow {

/// A strength or a gain, as a function of the frame number alone.
class Animated {
 public:
  Animated(double value) : curve_(value) {}
  /// Linear between the values at these frames, of which there is at least one.
  explicit Animated(std::map<int, double> keys) : curve_(std::move(keys)) {}
  /// A number, keys such as "1001:0,1012:2", "pulse(LO,HI,PERIOD)" or "flicker(LO,HI,SEED)".
  static Animated parse(std::string_view text);

  bool is_constant() const { return std::holds_alternative<double>(curve_); }
  double at(int frame) const;
  /// What parse() reads back exactly.
  std::string text() const;

 private:
  using Keys = std::map<int, double>;
  struct Pulse {
    double low, high, period;
  };
  struct Flicker {
    double low, high;
    int seed;
  };

  std::variant<double, Keys, Pulse, Flicker> curve_;
};

}  // namespace glow
