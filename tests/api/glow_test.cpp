#include "glow/glow.h"

#include <fmt/format.h>
#include <sys/resource.h>

#include <thread>

#include "look/builtin.h"
#include "support/buffer.h"
#include "support/cli.h"
#include "support/reference.h"

namespace test::glow_test {
namespace {

using Library = Cli;

using Settings = std::vector<std::pair<std::string, std::string>>;

std::string error_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "no error";
}

std::string options_of(const Settings& settings) {
  std::string options;
  for (const auto& [name, value] : settings) options += fmt::format(" --{}={}", name, value);
  return options;
}

/// Black but for some rows, as an emission pass is.
Image sparse(int width, int height, const std::string& names, double top) {
  const Image full = noise(width, height, names, 2, top);
  return full.mapped(
      [&](int x, int y, int c) { return c == 3 || (y > 40 && (x + y) % 9 < 3) ? full.at(x, y, c) : 0; });
}

TEST_F(Library, AnyTypeAndLayoutGivesWhatTheProgramDoesForAFile) {
  const glow::Glow glower({.look = "neon"});
  for (const std::string type : {"float", "half", "uint8", "uint16"}) {
    const std::string extension = type.starts_with("uint") ? ".png" : ".exr";
    for (const std::string names : {"R,G,B", "R,G,B,A"}) {
      save("b" + extension, noise(37, 90, names).as(type));
      save("m" + extension, sparse(37, 90, names, 1).as(type));
      const Image before = load("b" + extension);
      const Image exact = glow(fmt::format("b{0} m{0} --look neon", extension), "out" + extension);
      ASSERT_GT(largest_difference(exact, before), 0.01);
      for (const Layout layout : all_layouts) {
        SCOPED_TRACE(fmt::format("{} {} in layout {}", type, names, static_cast<int>(layout)));
        const Buffer beauty(before, type, layout);
        const Buffer mask(load("m" + extension), type, layout);
        const Buffer output(flat(37, 90, 0.5, names), type, layout);
        glower.apply_into(output.view, beauty.view, mask.view);
        EXPECT_LE(largest_difference(output.image(), exact), 1e-6);
        EXPECT_LE(largest_difference(beauty.image(), before), 1e-7);
        glower.apply(beauty.view, mask.view);
        EXPECT_EQ(largest_difference(beauty.image(), output.image()), 0);
        EXPECT_TRUE(beauty.has_clean_gaps() && output.has_clean_gaps());
      }
    }
  }
}

TEST_F(Library, EveryLookAndSourceFollowsTheRulesForFiles) {
  const Image before = noise(50, 70, "R,G,B,A", 1, 4);
  const Image matte =
      sparse(50, 70, "Y", 1).mapped([](int x, int y, int) { return (x + y) % 9 < 3 ? 1 - x % 2 * 0.25 : 0; });
  save("b.exr", before);
  save("m.exr", matte);
  save("k.exr", noise(5, 5));
  std::vector<Settings> cases{
      {{"mask-as", "coverage"}, {"blend", "conserve"}},
      {{"id", "1"}},
      {{"mask-channel", "y"}, {"specular", "b.exr=0.5"}},
      {{"kernel", "k.exr"}, {"dirt", "k.exr"}, {"strength", "1:0,5:2"}},
      {{"size", "3px"}, {"look", "star"}, {"full-frame", "true"}, {"glow-max", "0.1"}}};
  for (const auto& look : glow::builtin_looks())
    cases.push_back({{"strength", "0"}, {"look", std::string(look.name)}});
  for (const Settings& settings : cases) {
    const Buffer beauty(before, "float");
    glow::Glow({.settings = settings}).apply(beauty.view, Buffer(matte, "float").view, 2);
    EXPECT_LE(largest_difference(beauty.image(),
                                 glow("b.exr m.exr --frame 2 --look default" + options_of(settings))),
              1e-5)
        << options_of(settings);
  }
}

TEST_F(Library, TheOutputMayHaveAnotherTypeAndOtherChannels) {
  const Image light = noise(40, 40, "R,G,B", 1, 0.5);
  const Image halo = exact_glow(light, {0.12 * 40});
  const Buffer beauty(light, "half", Layout::planar);
  const Buffer rgba(flat(40, 40, 0, "R,G,B,A"), "uint16");
  const Buffer grey(flat(40, 40, 0, "Y"), "float");
  const glow::Glow glower;
  glower.apply_into(rgba.view, beauty.view, beauty.view);
  glower.apply_into(grey.view, beauty.view, beauty.view);
  const Image exact = rgba.image().mapped(
      [&](int x, int y, int c) { return c == 3 ? 1 : to_srgb(light.at(x, y, c) + halo.at(x, y, c)); });
  EXPECT_LE(largest_difference(rgba.image(), exact), 0.002);
  EXPECT_NEAR(grey.image().at(9, 9, 0), light.at(9, 9, 1) + halo.at(9, 9, 1), 0.002);
}

TEST_F(Library, TheOutputMayOverlapTheBeautyInAnyWay) {
  const Image before = noise(30, 200, "R,G,B,A", 1, 4);
  const glow::Glow glower({.threads = 2});
  const Buffer usual(before, "float");
  glower.apply(usual.view);
  for (const Layout layout : {Layout::interleaved, Layout::padded_planar}) {
    Buffer memory(before, "float", layout);
    glow::ImageView lower = memory.view;
    lower.pixels = static_cast<char*>(lower.pixels) + 3 * lower.row_stride;
    glower.apply_into(lower, memory.view);
    std::memmove(memory.view.pixels, lower.pixels, 200 * lower.row_stride);
    EXPECT_EQ(largest_difference(memory.image(), usual.image()), 0);
  }
}

TEST_F(Library, WarnsOfNanInAnyLayoutAndLeavesItAlone) {
  Image before = flat(40, 80, 2, "R,G,B,A");
  before.at(7, 50, 1) = NAN;
  for (const Layout layout : all_layouts) {
    const Buffer beauty(before, "half", layout);
    const auto warnings = glow::Glow().apply(beauty.view);
    ASSERT_EQ(warnings.size(), 1U);
    EXPECT_TRUE(holds(warnings[0], "the beauty: 1 NaN or infinite sample, the first at 7,50"));
    EXPECT_TRUE(std::isnan(beauty.image().at(7, 50, 1)));
    EXPECT_NEAR(beauty.image().at(30, 10, 1), 2.5, 0.01);
    const auto of_mask = glow::Glow().apply(Buffer(flat(40, 80, 0), "float").view, beauty.view);
    EXPECT_TRUE(holds(of_mask.at(0), "the mask: 1 NaN or infinite sample, the first at 7,50"));
  }
}

TEST_F(Library, AWrongViewThrowsAndChangesNothing) {
  const Buffer good(noise(8, 6, "R,G,B", 1, 4), "float");
  const std::vector<uint8_t> before = good.bytes;
  const glow::Glow glower;
  using View = glow::ImageView;
  const std::map<std::string, std::function<void(View&)>> faults{
      {"its pixels are null", [](View& view) { view.pixels = nullptr; }},
      {"is 0x6, which holds no pixels", [](View& view) { view.width = 0; }},
      {"is 8x-1, which holds no pixels", [](View& view) { view.height = -1; }},
      {"has 5 channels", [](View& view) { view.channels = 5; }},
      {"its strides make its samples overlap", [](View& view) { view.pixel_stride = 8; }},
      {"its strides make", [](View& view) { view.row_stride = -95; }},
      {"a stride of", [](View& view) { view.channel_stride = PTRDIFF_MIN; }},
      {"", [](View& view) { view.memory = glow::MemoryKind::cuda; }}};
  for (const auto& [message, spoil] : faults) {
    View bad = good.view;
    spoil(bad);
    EXPECT_TRUE(holds(error_of([&] { glower.apply(bad); }), "the beauty: " + message));
    EXPECT_TRUE(holds(error_of([&] { glower.apply(good.view, bad); }), "the mask: " + message));
    EXPECT_TRUE(holds(error_of([&] { glower.apply_into(bad, good.view); }), "the output: " + message));
  }
  EXPECT_TRUE(holds(error_of([&] { glower.apply(good.view, Buffer(noise(8, 5), "half").view); }),
                    "the mask: is 8x5 but the beauty is 8x6"));
  EXPECT_TRUE(holds(error_of([&] { glow::Glow({.settings = {{"strength", "1:0,2:1"}}}).apply(good.view); }),
                    "needs a frame number"));
  EXPECT_TRUE(holds(error_of([&] { glow::Glow({.settings = {{"mask-channel", "A"}}}).apply(good.view); }),
                    "has no channel 'A'"));
  EXPECT_TRUE(good.bytes == before);
}

TEST_F(Library, ThreadsShareOneGlowAcrossSizesAndFrames) {
  const glow::Glow shared({.look = "star", .settings = {{"strength", "1:0,9:2"}}, .threads = 3});
  const auto run = [](const glow::Glow& glower, int job) {
    const Buffer beauty(noise(40 + job % 2, 100, "R,G,B", 1, 4), "float");
    glower.apply(beauty.view, std::nullopt, job / 2);
    return beauty.image();
  };
  std::array<Image, 8> results;
  std::vector<std::jthread> threads;
  threads.reserve(results.size());
  for (int job = 0; job < 8; ++job) threads.emplace_back([&, job] { results.at(job) = run(shared, job); });
  threads.clear();
  for (int job = 0; job < 8; ++job) {
    const glow::Glow own({.look = "star", .settings = {{"strength", "1:0,9:2"}}, .threads = 1});
    EXPECT_EQ(largest_difference(results.at(job), run(own, job)), 0) << job;
  }
}

// These change the whole process, so each runs itself again in a new one.
class LibraryInItsOwnProcess : public Cli {
 protected:
  /// True in the new process, which has this `environment`.
  static bool enter(const std::string& environment = "") {
    if (std::getenv("GLOW_TEST_INNER")) return true;
    const Result result = shell(fmt::format("GLOW_TEST_INNER=1 {} '{}' --gtest_filter='*.{}'", environment,
                                            std::filesystem::read_symlink("/proc/self/exe").string(),
                                            testing::UnitTest::GetInstance()->current_test_info()->name()));
    EXPECT_EQ(result.status, 0) << result.out << result.err;
    EXPECT_TRUE(holds(result.out, "[  PASSED  ] 1 test"));
    return false;
  }

  const std::string mocked = "LD_LIBRARY_PATH=$(dirname \"$(command -v glowtool)\")/../mock";
  const Image before = noise(200, 100, "R,G,B", 1, 4);
};

TEST_F(LibraryInItsOwnProcess, RunningOutOfMemoryIsAReadableError) {
  if (!can_limit_memory) GTEST_SKIP();
  if (!enter()) return;
  std::vector<uint8_t> grey(8000 * 8000, 255);
  const glow::Glow glower({.settings = {{"size", "1px"}}, .threads = 1});
  const glow::ImageView image{
      .pixels = grey.data(), .type = glow::PixelType::uint8, .width = 8000, .height = 8000, .channels = 1};
  const rlimit limit{500 << 20, RLIM_INFINITY};
  ASSERT_EQ(setrlimit(RLIMIT_DATA, &limit), 0);
  EXPECT_TRUE(holds(error_of([&] { glower.apply(image); }), "the beauty: needs about"));

  // Here the buffers fit, but the result does not, which has to be held because it overlaps the beauty.
  grey.resize(2 * grey.size());
  const glow::ImageView input{
      .pixels = grey.data(), .type = glow::PixelType::uint8, .width = 8000, .height = 4000, .channels = 1};
  const glow::ImageView output{.pixels = grey.data(), .width = 8000, .height = 4000, .channels = 1};
  const rlimit tight{250 << 20, RLIM_INFINITY};
  ASSERT_EQ(setrlimit(RLIMIT_DATA, &tight), 0);
  EXPECT_TRUE(holds(error_of([&] { glow::Glow({.threads = 1}).apply_into(output, input); }),
                    "the beauty: out of memory"));
}

TEST_F(LibraryInItsOwnProcess, AutoFallsBackToTheCpu) {
  if (!enter(mocked)) return;
  const Buffer usual(before, "float");
  const Buffer beauty(before, "float");
  glow::Glow().apply(usual.view);
  EXPECT_EQ(glow::Glow({.device = "auto"}).apply(beauty.view),
            std::vector<std::string>{"cuda:0: its memory is exhausted, so the CPU did the work"});
  EXPECT_TRUE(beauty.bytes == usual.bytes);
}

// The mock card, once it has started, runs out of memory.
TEST_F(LibraryInItsOwnProcess, AGpuThatFailedToStartIsTriedAgain) {
  if (!enter(mocked + " MOCK_CUDA_BUSY=3")) return;
  const glow::Glow glower({.device = "cuda"});
  const auto in_memory = [&] { glower.apply(Buffer(before, "float").view); };
  const auto on_files = [&] { glower.apply_to_files(data("mask.exr"), "", "o.exr"); };
  EXPECT_TRUE(holds(error_of(in_memory), "cuda:0: the driver says"));
  EXPECT_TRUE(holds(error_of(on_files), "cuda:0: the driver says"));
  error_of(on_files);
  EXPECT_TRUE(holds(error_of(on_files), "its memory is exhausted"));
  EXPECT_TRUE(holds(error_of(in_memory), "its memory is exhausted"));
}

TEST_F(Library, GlowsFilesAndThrowsMessagesFitForAUser) {
  const glow::Glow glower;
  EXPECT_TRUE(glower.apply_to_files(data("shot.exr"), "", "library.exr").empty());
  glowtool("$DATA/shot.exr -o program.exr");
  EXPECT_TRUE(read_text("library.exr") == read_text("program.exr"));
  EXPECT_THROW(glower.apply_to_files("gone.exr", "", "o.exr"), std::runtime_error);
  EXPECT_THROW(glower.apply({}), std::runtime_error);
  EXPECT_THROW(glow::Glow({.settings = {{"strenght", "1"}}}), std::runtime_error);
}

TEST_F(Library, PaddingCellsAndViewsGiveWhatTheProgramDoes) {
  const Image sprite = noise(40, 30, "R,G,B,A");
  save("b.exr", sprite.mapped([&](int x, int y, int c) {
    return x % 20 < 5 ? 0 : sprite.at(x, y, c) * (c < 3 ? 2 : 1);
  }));
  save("b.png", load("b.exr").as("uint8"));
  for (const Settings& settings :
       std::vector<Settings>{{{"look", "outline"}, {"pad", "auto"}, {"cells", "2x3"}},
                             {{"pad", "7"}, {"view", "agx"}, {"exposure", "1"}},
                             {{"cells", "2x1"}, {"view", "aces"}, {"edge", "wrap"}}}) {
    const glow::Glow glower({.settings = settings});
    for (const std::string file : {"b.exr", "b.png"}) {
      SCOPED_TRACE(file + options_of(settings));
      const Image exact = glow(file + " --look default" + options_of(settings), "o.png");
      const Buffer beauty(load(file), load(file).types[0]);
      const glow::Size size = glower.output_size(beauty.view);
      const Buffer output(flat(size.width, size.height, 0.5, "R,G,B,A"), "uint8", Layout::flipped);
      glower.apply_into(output.view, beauty.view);
      EXPECT_LE(largest_difference(output.image(), exact), 1e-6);
      EXPECT_TRUE(output.has_clean_gaps());
      glower.apply_to_files(file, "", "l.png");
      EXPECT_TRUE(read_text("l.png") == read_text("o.png"));
    }
  }
  const Buffer floats(sprite, "float");
  EXPECT_TRUE(holds(error_of([&] { glow::Glow({.settings = {{"pad", "2"}}}).apply(floats.view); }),
                    "44x34 with its padding"));
  EXPECT_TRUE(
      holds(error_of([&] { glow::Glow({.settings = {{"view", "agx"}}}).apply(floats.view); }), "integers"));
  EXPECT_TRUE(holds(error_of([&] { glow::Glow({.settings = {{"pad", "auto"}}}).apply(floats.view); }),
                    "output_size()"));
}

TEST_F(Library, DepthAHoldoutAndTheLensGiveWhatTheProgramDoes) {
  save("b.exr", sparse(90, 70, "R,G,B", 8));
  save("z.exr", noise(90, 70, "Z", 3, 32));
  save("h.exr", noise(90, 70, "Y", 4));
  const Settings settings{{"perspective", "8"},
                          {"depth-range", "4,30"},
                          {"rays", "auto"},
                          {"ghosts", "3"},
                          {"ring-strength", "0.1"}};
  const Image exact = glow("b.exr --depth z.exr --protect h.exr" + options_of(settings));
  const glow::Glow glower({.settings = settings});
  const Buffer beauty(load("b.exr"), "float");
  const Buffer depth(load("z.exr"), "half", Layout::flipped);
  const Buffer holdout(load("h.exr"), "float");
  EXPECT_TRUE(holds(error_of([&] { glower.apply(beauty.view); }), "needs depth"));
  glower.apply_with(beauty.view, beauty.view, {.depth = depth.view, .holdout = holdout.view});
  EXPECT_LE(largest_difference(beauty.image(), exact), 1e-5);
}

}  // namespace
}  // namespace test::glow_test
