#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <random>

#include "support/cli.h"
#include "support/json.h"
#include "support/reference.h"

namespace test::fit_test {
namespace {

constexpr int width = 160;
constexpr int height = 96;

/// Blocks of several sizes, colours and brightnesses up to `top`, on black.
Image lights(double top, unsigned seed = 1) {
  std::mt19937 random(seed);
  const auto share = [&] { return static_cast<double>(random() % 1000) / 1000; };
  Image image(width, height);
  for (int light = 0; light < 9; ++light) {
    const auto left = static_cast<int>(share() * (width - 8));
    const auto upper = static_cast<int>(share() * (height - 8));
    const double level = top * (0.6 + 0.05 * light);
    const std::array colour{level, level * (0.3 + 0.7 * share()), level * (0.3 + 0.7 * share())};
    for (int i = 0; i < 3 * 5 * (2 + light % 5); ++i)
      image.at(left + i / 3 % 5, upper + i / 15, i % 3) = colour.at((i + light) % 3);
  }
  return image;
}

/// Those lights on a dim wall.
Image scene(const Image& emission) {
  return emission.mapped([&](int x, int y, int c) {
    return std::max(emission.at(x, y, c), 0.02 + 0.03 * ((x / 7 + y / 5 * 3 + x * y / 97 + c) % 5));
  });
}

Image plus(const Image& a, const Image& b, double gain = 1) {
  return a.mapped([&](int x, int y, int c) { return a.at(x, y, c) + gain * b.at(x, y, c); });
}

class Fit : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    save("e.exr", emission_.as("float"));
    save("b.exr", before_.as("float"));
  }

  /// What the look that was found leaves of the glow in `after`, as measured here and not by the program.
  static double error_of_match(const std::string& inputs, const Image& before, const Image& after) {
    return mean_error(plus(glow(inputs + " --look m.toml"), before, -1), plus(after, before, -1));
  }

  Image emission_ = lights(8);
  Image before_ = scene(emission_);
};

TEST_F(Fit, FindsSumsOfGaussiansThatWereMadeElsewhere) {
  std::mt19937 random(5);
  const auto within = [&](double low, double high) {
    return low + (high - low) * static_cast<double>(random() % 1000) / 1000;
  };
  for (const std::string edge : {"mirror", "black", "wrap"}) {
    const GaussianSum sum{within(6, 14),
                          {within(0.2, 1), within(0.2, 1), within(0.2, 1)},
                          within(0.2, 1.5),
                          within(0.6, 2),
                          edge};
    const std::array tint{1.0, within(0.3, 1), within(0.3, 1)};
    const Image halo = exact_glow(emission_, sum);
    const Image after =
        plus(before_, halo.mapped([&](int x, int y, int c) { return tint.at(c) * halo.at(x, y, c); }));
    save("a.exr", after.as("float"));
    const auto facts = Json::parse(glowtool("fit b.exr a.exr e.exr -o m.toml --json").out);
    const double error = error_of_match("b.exr e.exr", before_, after);
    EXPECT_LT(error, 0.02) << edge << read_text("m.toml");
    EXPECT_NEAR(facts["share"].get<double>(), error, 1e-4);
    EXPECT_EQ(facts["look"], read_text("m.toml"));

    const Image rest = plus(load("out.exr"), after, -1);
    const double squares =
        rest.mapped([&](int x, int y, int c) { return std::pow(rest.at(x, y, c), 2); }).sum();
    EXPECT_NEAR(facts["psnr"].get<double>(), -10 * std::log10(squares / (3 * width * height)), 0.05);
  }
}

TEST_F(Fit, WritesFewSettingsWithFewDigits) {
  glowtool("b.exr e.exr -o a.exr --strength 0.8 --octaves 4 --falloff 0.7");
  EXPECT_TRUE(holds(glowtool("fit b.exr a.exr e.exr -o m.toml").out, "error 0.0% of the glow, PSNR "));
  EXPECT_EQ(read_text("m.toml"), "version = 2\nstrength = 0.8\noctaves = 4\nfalloff = 0.7\n");
  const std::string text = read_text("m.toml");
  glowtool("fit b.exr a.exr e.exr -o m.toml --threads 1");
  EXPECT_EQ(read_text("m.toml"), text);
}

TEST_F(Fit, FindsTheThresholdAndTheBlendWithNoMask) {
  const Image after = glow("b.exr --threshold 3 --blend conserve --size 8% --octaves 3", "a.exr");
  glowtool("fit b.exr a.exr -o m.toml");
  EXPECT_TRUE(holds(read_text("m.toml"), "conserve"));
  EXPECT_LT(largest_difference(glow("b.exr --look m.toml"), after), 0.03);
}

TEST_F(Fit, ComesNearToAHaloThatIsNotGaussian) {
  Image after = before_;
  for (int i = 0; i < width * height; ++i) {
    if (emission_.at(i % width, i / width, 0) == 0) continue;
    for (int j = 0; j < width * height; ++j) {
      const double weight =
          0.02 *
          std::pow(1 + std::pow(std::hypot(i % width - j % width, i / width - j / width) / 2, 2), -1.5);
      for (int c = 0; c < 3; ++c)
        after.at(j % width, j / width, c) += weight * emission_.at(i % width, i / width, c);
    }
  }
  save("a.exr", after.as("float"));
  glowtool("fit b.exr a.exr e.exr -o m.toml");
  EXPECT_LT(error_of_match("b.exr e.exr", before_, after), 0.03) << read_text("m.toml");
}

TEST_F(Fit, SeesThroughClippingAViewAndJpegNoise) {
  const Image truth = glow("b.exr e.exr --strength 0.7 --octaves 4", "truth.exr");
  for (const auto& [after, view, most] :
       {std::tuple{"a.png", "", 0.02}, {"a.png", "--view agx --exposure -1", 0.02}, {"a.jpg", "", 0.08}}) {
    glowtool(fmt::format("b.exr e.exr --strength 0.7 --octaves 4 -o {} {}", after, view));
    EXPECT_TRUE(holds(glowtool(fmt::format("fit b.exr {} e.exr -o m.toml {}", after, view)).out,
                      "without pixel noise"));
    EXPECT_LT(error_of_match("b.exr e.exr", before_, truth), most) << after << view << read_text("m.toml");
  }
}

TEST_F(Fit, FindsAGamesBloomOnStoredValues) {
  save("b.png", scene(lights(1)).as("uint8"));
  const Image after =
      glow("b.png --space stored --blend screen --threshold 0.4 --knee 0 --size 6% --octaves 2 --strength 3",
           "a.png");
  glowtool("fit b.png a.png -o m.toml");
  EXPECT_TRUE(holds(read_text("m.toml"), "blend = \"screen\"\nspace = \"stored\""));
  EXPECT_LT(largest_difference(glow("b.png --look m.toml", "m.png"), after), 2.5 / 255)
      << read_text("m.toml");
}

TEST_F(Fit, TakesPaddedSpritesWithSoftEdges) {
  save("s.png", Image(48, 24, "R,G,B,A", [](int x, int y, int c) {
                  return c == 3 ? std::clamp(2.5 - std::hypot(x % 24 - 12, y - 12) / 3, 0.0, 1.0)
                                : 0.3 + 0.2 * c + 0.1 * (x % 3);
                }).as("uint8"));
  const std::string options = "s.png --look outline --cells 2x1 --pad 9 ";
  const Image after = glow(options + "--size 12% --tint 1,0.5,0 --strength 1", "a.png");
  glowtool("fit " + options + "a.png -o m.toml");
  const Image match = glow("s.png --look m.toml", "m.png");
  EXPECT_LT(largest_difference(match.only("A"), after.only("A")), 3.5 / 255) << read_text("m.toml");
}

TEST_F(Fit, HoldsWhatIsGivenAsAnOption) {
  const Image after = glow("b.exr e.exr --strength 0.8 --size 8% --octaves 3", "a.exr");
  for (const auto& [option, line] : {std::pair{"--strength 0.3", "strength = 0.3\n"},
                                     {"--size 16%", "size = \"16%\""},
                                     {"--octaves 3 --tint 2,2,2", "tint = [2, 2, 2]"}}) {
    glowtool(fmt::format("fit b.exr a.exr e.exr -o m.toml {}", option));
    EXPECT_TRUE(holds(read_text("m.toml"), line));
    EXPECT_LT(error_of_match("b.exr e.exr", before_, after), 0.02) << option;
  }
  EXPECT_TRUE(holds(glowtool("fit b.exr a.exr e.exr -o m.toml --weights 1").err, "only rough"));
}

TEST_F(Fit, KeepsOtherEffectsAndNamesTheirFilesFromItsOwnFolder) {
  save("dirt.png", noise(8, 8).as("uint8"));
  const std::string effects = " --streaks 2 --dirt dirt.png";
  const Image after = glow("b.exr e.exr --strength 0.2" + effects, "a.exr");
  shell("mkdir looks");
  glowtool("fit b.exr a.exr e.exr -o looks/m.toml" + effects);
  EXPECT_TRUE(holds(read_text("looks/m.toml"), "dirt = \"../dirt.png\""));
  EXPECT_LT(mean_error(glow("b.exr e.exr --look looks/m.toml"), after), 0.005);
}

TEST_F(Fit, NamesWhatElseThePairDiffersBy) {
  const Image glowing = glow("b.exr e.exr", "a.exr");
  const Image grain = noise(width, height, "R,G,B", 3, 0.02);
  const std::vector<std::pair<std::string, Image::Painter>> causes{
      {"by nothing", [&](int x, int y, int c) { return before_.at(x, y, c); }},
      {"a shift of 2,-1", [&](int x, int y, int c) { return glowing.at(x - 2, y + 1, c); }},
      {"a grade", [&](int x, int y, int c) { return 1.3 * before_.at(x, y, c); }},
      {"a grade", [&](int x, int y, int c) { return std::pow(before_.at(x, y, c), 0.8); }},
      {"+0.3 stops", [&](int x, int y, int c) { return 1.23 * glowing.at(x, y, c); }},
      {"noise", [&](int x, int y, int c) { return before_.at(x, y, c) + grain.at(x, y, c) - 0.01; }},
      {"another picture", [&](int x, int y, int c) { return 30 * grain.at(x, y, c); }}};
  write_text("m.toml", "older");
  for (const auto& [cause, paint] : causes) {
    save("other.exr", before_.mapped(paint).as("float"));
    EXPECT_TRUE(refuses("glowtool fit b.exr other.exr e.exr -o m.toml --report r.png", cause)) << cause;
  }
}

TEST_F(Fit, RefusesWhatItCannotDoAndLosesNothing) {
  glowtool("b.exr e.exr -o a.exr");
  save("small.exr", noise(8, 8));
  write_text("mine.toml", "strength = 1");
  EXPECT_TRUE(refuses("glowtool fit b.exr small.exr -o m.toml", "is 8x8"));
  EXPECT_TRUE(refuses("glowtool fit b.exr a.exr -o nowhere/m.toml", "nowhere"));
  for (const auto& [words, cause] : {std::pair{"b.exr -o m.toml", "AFTER"},
                                     {"b.exr a.exr", "-o"},
                                     {"b.exr a.exr -o e.exr", "an image"},
                                     {"b.exr a.exr -o m.toml --report a.exr", "a.exr"},
                                     {"b.exr a.exr -o mine.toml --look mine.toml", "mine.toml"},
                                     {"b.exr a.exr -o m.toml --look cinema", "one glow"},
                                     {"b.exr a.exr -o m.toml --pad auto", "--pad"},
                                     {"b.exr a.exr -o m.toml --strength 1:0,2:1", "animated"},
                                     {"b.exr a.exr -o m.toml --view agx", "holds floats"}})
    EXPECT_TRUE(refuses(fmt::format("glowtool fit {}", words), cause, 2));
}

TEST_F(Fit, SurvivesTinyPicturesAndSamplesThatAreNotNumbers) {
  for (const int side : {1, 3}) {
    save("tiny.exr", flat(side, side, 2));
    save("brighter.exr", flat(side, side, 3));
    EXPECT_TRUE(refuses("glowtool fit tiny.exr brighter.exr -o m.toml", "a grade"));
  }
  before_.at(5, 5, 0) = NAN;
  before_.at(6, 5, 1) = INFINITY;
  before_.at(7, 5, 2) = -1;
  save("b.exr", before_.as("float"));
  glowtool("b.exr e.exr -o a.exr --strength 0.9");
  glowtool("fit b.exr a.exr e.exr -o m.toml");
  EXPECT_EQ(read_text("m.toml"), "version = 2\nstrength = 0.9\n");
}

TEST_F(Fit, ReportsTheTargetTheMatchTheirDifferenceAndTheProfile) {
  glowtool("b.exr e.exr -o a.exr --streaks 2 --streak-strength 0.05");
  glowtool("fit b.exr a.exr e.exr -o m.toml --report r.exr");
  const Image report = load("r.exr");
  const auto tile = [&](int column, int row) {
    return report.cropped(
        {6 + column * (report.data.width / 2 - 3), 6 + row * (report.data.height / 2 - 3), 640, 384});
  };
  // The pictures are enlarged four times.
  EXPECT_NEAR(tile(0, 0).sum() / 16 / load("a.exr").sum(), 1, 0.01);
  const Image match = glow("b.exr e.exr --look m.toml");
  EXPECT_NEAR(tile(1, 0).sum() / 16 / match.sum(), 1, 0.01);
  const Image rest = plus(match, load("a.exr"), -1);
  const Image largest = rest.mapped([&](int x, int y, int) {
    return std::max({std::abs(rest.at(x, y, 0)), std::abs(rest.at(x, y, 1)), std::abs(rest.at(x, y, 2))});
  });
  EXPECT_NEAR(tile(0, 1).sum() / 16 / largest.sum(), 8, 0.1);
  EXPECT_GT(tile(1, 1).only("R").sum(), tile(1, 1).only("B").sum() + 500) << "the match's curve is orange";
}

}  // namespace
}  // namespace test::fit_test
