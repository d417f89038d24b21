// Between linear light that is premultiplied, and the ways in which files store colour beside alpha.
#include "codes.h"

namespace glow::kernels {

/// Multiplies by alpha, or divides by it up to a `ceiling`.
class Associate : public Kernel<Associate> {
 public:
  Input<Buffer<uint32_t, 2>> colour{"colour"}, alpha{"alpha"};
  Input<bool> undo{"undo"};
  Input<float> ceiling{"ceiling"};
  Output<Buffer<uint32_t, 2>> output{"output"};

  void generate() {
    const Expr a = light_of(alpha(x, y));
    const Expr v = value_of(colour(x, y));
    const Expr result = select(undo, select(a > 0, min(v / max(a, 1e-30F), ceiling), 0.F), v * a);
    output(x, y) = select(is_number(colour(x, y)), bits_of(UInt(32), result), colour(x, y));

    schedule_pixels(output);
    output.specialize(undo);
  }
};

/// The colour and alpha of a picture with glow, for viewers that blend stored values.
///
/// Over black such a viewer shows colour × alpha, which is darker than the same light in an opaque picture.
/// So a pixel starts from what the viewer showed before. It rises as the opaque picture does, and by as much
/// again until it has caught up. A little glow then changes little, and a strong one looks as it does opaque.
class Cover : public Kernel<Cover> {
 public:
  /// All encoded as the file is: the opaque picture without and with the glow, and the straight colour.
  Input<Buffer<uint32_t, 2>[3]> before{"before"}, after{"after"}, straight{"straight"};
  Input<Buffer<uint32_t, 2>> alpha{"alpha"};
  /// 0 for a float file.
  Input<float> levels{"levels"};
  Input<bool> dither{"dither"}, premultiplied{"premultiplied"};
  Input<int> image_height{"image_height"};
  /// The glow lies behind the picture.
  Input<bool> behind{"behind"};
  /// Red, green, blue and alpha, each at one of the file's codes.
  Output<Buffer<float, 3>> output{"output"};

  void generate() {
    const Expr coded = levels > 0;
    const Expr ceiling = select(coded, 1.F, brightest);
    const auto stored = [&](const Expr& value, const Expr& dithered) {
      const Expr code = code_of(clamp(value, 0.F, 1.F), levels, dithered, x, row_in_image(y, image_height));
      return select(coded, code / max(levels, 1.F), value);
    };
    const Expr a = stored(clipped(alpha(x, y), 1.F), Internal::const_false());

    const auto own = [&](int k) { return clipped(straight[k](x, y), ceiling); };
    const auto rise = [&](int k) {
      return clipped(after[k](x, y), brightest) - clipped(before[k](x, y), brightest);
    };
    const auto gap = [&](int k) { return clipped(before[k](x, y), brightest) - own(k) * a; };
    const auto caught_up = [](const Expr& risen, const Expr& lag) {
      return clamp(risen / max(lag, 1e-20F), 0.F, 1.F);
    };
    const Expr together =
        caught_up(max(rise(0), rise(1), rise(2)), max(abs(gap(0)), abs(gap(1)), abs(gap(2))));

    std::vector<Expr> shown;
    std::vector<Expr> within;
    Expr largest_gain = 0.F;
    for (int k = 0; k < 3; ++k) {
      // Premultiplied channels go each at its own pace, so that Uncover can undo it.
      const Expr gain = rise(k) + gap(k) * select(premultiplied, caught_up(rise(k), abs(gap(k))), together);
      largest_gain = max(largest_gain, gain);
      shown.push_back(stored(max(own(k) * a + gain, 0.F), dither));
      const Expr changed = stored(own(k) + select(a > 0, gain / max(a, 1e-30F), 0.F), dither);
      within.push_back(select(coded || gain != 0, changed, value_of(straight[k](x, y))));
    }
    // Straight colour cannot show more than alpha, so there alpha rises. In floats it can, and may do
    // already.
    // A glow that lies behind also fills what an edge pixel leaves open, or the background would show there
    // as a fringe. The root stands for the file's curve.
    const Expr filled =
        stored(a + sqrt(1 - a) * max(rise(0), rise(1), rise(2), 0.F), Internal::const_false());
    const Expr needed = min(max(shown[0], shown[1], shown[2], select(behind && coded && a > 0, filled, 0.F)),
                            select(coded, 1.F, min(a + largest_gain, 1.F)));
    const Expr rises = !premultiplied && needed > a;
    const auto colour = [&](int k) {
      return select(premultiplied, shown[k], rises, shown[k] / max(needed, 1e-30F), within[k]);
    };

    Func pixel("pixel");
    pixel(x, y) =
        Tuple(colour(0), colour(1), colour(2), select(rises, needed, coded, a, value_of(alpha(x, y))));
    output(x, y, c) = mux(c, pixel(x, y));

    schedule_colours(output, output, 4);
    if (!on_gpu()) pixel.compute_at(output, x).vectorize(x, lanes(), TailStrategy::GuardWithIf);
  }
};

/// The reverse of Cover for premultiplied codes: the light is `share` times what `value` decodes to.
class Uncover : public Kernel<Uncover> {
 public:
  Input<Buffer<float, 2>> code{"code"}, alpha{"alpha"};
  /// What white at that alpha is in an opaque picture.
  Input<Buffer<float, 2>> white{"white"};
  Output<Buffer<float, 2>> value{"value"}, share{"share"};

  void generate() {
    const Expr excess = code(x, y) - alpha(x, y);
    value(x, y) =
        select(excess > 0, max(code(x, y), white(x, y) + excess / 2), code(x, y) / max(alpha(x, y), 1e-30F));
    share(x, y) = select(excess > 0, 1.F, alpha(x, y));

    schedule_pixels(value);
    schedule_pixels(share);
  }
};

}  // namespace glow::kernels

HALIDE_REGISTER_GENERATOR(glow::kernels::Associate, associate)
HALIDE_REGISTER_GENERATOR(glow::kernels::Cover, cover)
HALIDE_REGISTER_GENERATOR(glow::kernels::Uncover, uncover)
