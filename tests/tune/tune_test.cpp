#include <random>
#include <regex>
#include <set>

#include "look/builtin.h"
#include "look/fields.h"
#include "support/cli.h"
#include "support/reference.h"
#include "support/tuner.h"

namespace test::tune_test {
namespace {

class Tune : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    save("b.exr", noise(48, 32, "R,G,B", 1, 0.25));
    save("e.exr",
         Image(48, 32, "R,G,B", [](int x, int y, int c) { return x == 20 && y == 12 ? 40.0 + 9 * c : 0; }));
  }

  /// Whether the command that the page shows, and its look file, each give the picture that it shows.
  static testing::AssertionResult is_true_to_its_word(const Tuner::Reply& reply,
                                                      const std::string& inputs = "b.exr e.exr") {
    if (reply.status != 200) return testing::AssertionFailure() << reply.body;
    const Json facts = reply.facts();
    write_text("mine.toml", facts["file"]);
    for (const std::string& line :
         {facts["command"].get<std::string>(), "glowtool --look mine.toml " + inputs}) {
      if (const Result result = shell(line + " -o shown.png"); result.status != 0)
        return testing::AssertionFailure() << line << result.err;
      const Image file = load("shown.png");
      if (largest_difference(reply.picture().only(file.channels.size() == 4 ? "R,G,B,A" : "R,G,B"), file) >
          1e-6)
        return testing::AssertionFailure() << line << " gives another picture";
    }
    return testing::AssertionSuccess();
  }

  static testing::AssertionResult is_refused(const Tuner::Reply& reply, const std::string& cause,
                                             int status = 422) {
    return reply.status == status ? holds(reply.body, cause)
                                  : testing::AssertionFailure() << "status " << reply.status;
  }
};

TEST_F(Tune, ShowsTheGlowOfThePlainMaths) {
  Tuner tuner("b.exr e.exr --no-browser --size 5px --octaves 2");
  const Image halo = exact_glow(load("e.exr"), {5, {1, 1}, 1.5});
  const Image beauty = load("b.exr");
  const Image exact = beauty.mapped(
      [&](int x, int y, int c) { return to_srgb(std::min(beauty.at(x, y, c) + halo.at(x, y, c), 1.0)); });
  EXPECT_LT(largest_difference(tuner.set("strength", "1.5").picture().only("R,G,B"), exact), 2.0 / 255);

  const Image whole = tuner.picture().picture();
  EXPECT_LT(largest_difference(tuner.picture({{"room", {18, 99}}}).picture(), area_average(whole, 18, 12)),
            0.51 / 255);
  EXPECT_EQ(largest_difference(tuner.picture({{"room", {10, 8}}, {"centre", {1, 0.5}}}).picture(),
                               whole.cropped({38, 12, 10, 8}).moved_to(0, 0)),
            0);
}

TEST_F(Tune, SaysNothingOfWhatOnlyTheScreenCannotHold) {
  Tuner tuner(sample("display_p3.jpg") + " --no-browser");
  EXPECT_EQ(tuner.picture().facts()["notes"], Json::array());
}

TEST_F(Tune, HasAControlForEveryFieldWhoseSliderStaysInRange) {
  Tuner tuner("b.exr e.exr --no-browser");
  const Json fields = tuner.send("GET", tuner.root + "setup").facts()["fields"];
  EXPECT_EQ(fields.size(), glow::look_fields().size());
  for (const Json& field : fields) {
    for (const char* end : {"low", "high"}) {
      if (field["slider"].is_null()) continue;
      glow::Look look;
      const std::string text =
          glow::to_text(field["slider"][end].get<double>()) + field["slider"]["unit"].get<std::string>();
      EXPECT_NO_THROW(glow::find_field(field["name"].get<std::string>()).set(look, 0, text))
          << field["name"] << text;
    }
  }
}

TEST_F(Tune, EveryBuiltInLookIsWhatItsCommandAndItsFileGive) {
  Tuner tuner("b.exr e.exr --no-browser");
  for (const glow::BuiltinLook& look : glow::builtin_looks()) {
    const Tuner::Reply reply = tuner.edit({{"kind", "look"}, {"name", look.name}});
    EXPECT_TRUE(is_true_to_its_word(reply)) << look.name;
    glowtool(fmt::format("b.exr e.exr --look {} -o named.png", look.name));
    EXPECT_EQ(largest_difference(load("named.png"), load("shown.png")), 0) << look.name;
  }
}

TEST_F(Tune, SoIsAnyRunOfEdits) {
  Tuner tuner("b.exr e.exr --no-browser");
  const std::vector<std::pair<std::string, std::string>> settings{
      {"strength", "2"},    {"taps", "1,2,1"}, {"tap-scale", "0.3"},   {"size", "3px"},
      {"weights", "1,0,2"}, {"falloff", "2"},  {"streaks", "3"},       {"streak-angle", "-20"},
      {"blend", "screen"},  {"pad", "3"},      {"full-frame", "true"}, {"threshold", "0.1"},
      {"tint", "#ff8000"}};
  std::mt19937 random(7);
  for (int turn = 0; turn < 30; ++turn) {
    const auto& [field, text] = settings[random() % settings.size()];
    const auto glow = static_cast<int>(random() % tuner.draft["muted"].size());
    if (turn % 10 == 9) tuner.edit({{"kind", "add"}, {"name", turn < 10 ? "ogre" : "cinema"}});
    if (turn % 7 == 6) tuner.draft["muted"][glow] = true;
    const Tuner::Reply reply = tuner.set(field, random() % 4 == 0 ? "" : text, glow);
    EXPECT_TRUE(reply.status == 200 ? is_true_to_its_word(reply) : is_refused(reply, "has no effect"))
        << turn;
  }
}

TEST_F(Tune, KeepsWhatAnEditDoesNotTouch) {
  write_text("start.toml", "[[glow-layer]]\nname = 'RGB'\ntint = [1, 0, 0]\n");
  Tuner tuner("b.exr e.exr --look start.toml --no-browser");
  tuner.set("streak-length", "7px");
  EXPECT_FALSE(holds(tuner.picture().facts()["file"], "7px"));
  EXPECT_TRUE(holds(tuner.set("streaks", "2").facts()["file"], "7px"));
  const Tuner::Reply reply = tuner.set("glow-layer", "RGB=2\r\n");
  EXPECT_TRUE(holds(reply.facts()["file"], "gain = 2\ntint = [1, 0, 0]"));
  // No option can give a term a tint.
  EXPECT_TRUE(holds(reply.facts()["command"], "--look=mine.toml"));
  EXPECT_TRUE(is_true_to_its_word(reply));
}

TEST_F(Tune, PicksObjectsOnAPaddedPictureWhateverTheirNames) {
  const std::string file = sample("blender_quotes.exr");
  Tuner tuner(file + " --pad 50 --no-browser");
  const Json whole = tuner.picture().facts()["whole"];
  std::set<std::string> names;
  for (int x = 50; x < whole[0].get<int>() - 50; x += std::max(1, (whole[0].get<int>() - 100) / 12)) {
    const Json click{
        {"kind", "click"}, {"field", "crypto"}, {"whole", whole}, {"at", {x, whole[1].get<int>() / 2}}};
    const Tuner::Reply reply = tuner.edit(click);
    if (is_refused(reply, "no object")) continue;
    if (names.insert(reply.facts()["glows"][0]["values"]["crypto"]).second) {
      EXPECT_TRUE(is_true_to_its_word(reply, file));
    }
    EXPECT_EQ(tuner.edit(click).facts()["glows"][0]["values"]["crypto"], "");
  }
  EXPECT_GE(names.size(), 2);
}

TEST_F(Tune, ShowsTheFramesOfSequencesAndMoviesAndNoticesANewRender) {
  for (const int frame : {1, 2, 3}) {
    save(fmt::format("s.{}.exr", frame), flat(16, 16, 0.1 * frame));
    save(fmt::format("dirt.{}.exr", frame), flat(2, 2, frame));
  }
  glowtool("s.#.exr --strength 0 -o clip.mkv --codec ffv1");
  for (const auto& [inputs, last] : {std::pair{"s.#.exr --dirt dirt.#.exr", "s.3.exr --dirt dirt.3.exr"},
                                     {"clip.mkv", "clip.mkv --frame 3"}}) {
    Tuner tuner(fmt::format("{} --threshold 0 --no-browser", inputs));
    EXPECT_EQ(tuner.send("GET", tuner.root + "setup").facts()["frames"], Json({1, 2, 3}));
    const Tuner::Reply reply = tuner.picture({{"frame", 2}});
    EXPECT_LT(largest_difference(reply.picture().only("R,G,B"),
                                 glow(fmt::format("{} --threshold 0", last), "last.png")),
              1.5 / 255);
    EXPECT_EQ(shell(reply.facts()["command"]).status, 0);
    EXPECT_LT(tuner.picture({{"frame", 0}}).picture().sum(), reply.picture().sum());
    EXPECT_TRUE(is_refused(tuner.picture({{"frame", 3}}), "frame"));
  }
  Tuner tuner("b.exr e.exr --no-browser");
  save("b.exr", flat(48, 32, 0.5));
  EXPECT_TRUE(is_true_to_its_word(tuner.picture()));
}

TEST_F(Tune, SavesOnlyItsOneFileAndMayStartFromIt) {
  shell("mkdir looks");
  save("dirt.png", noise(4, 4).as("uint8"));
  write_text("looks/a.toml", "dirt = '../dirt.png'");
  Tuner tuner("b.exr e.exr --look looks/a.toml --save looks/a.toml --no-browser");
  const auto before = files_in();
  const Tuner::Reply reply = tuner.set("strength", "2");
  EXPECT_EQ(read_text("looks/a.toml"), "dirt = '../dirt.png'");
  EXPECT_EQ(tuner.save().status, 200);
  EXPECT_EQ(files_in(), before);
  EXPECT_EQ(files_in("looks"), std::vector<std::string>{"a.toml"});
  EXPECT_LT(
      largest_difference(glow("b.exr e.exr --look looks/a.toml", "a.png"), reply.picture().only("R,G,B")),
      1e-6);

  const std::string saved = read_text("looks/a.toml");
  tuner.draft["look"] = "strength = -1";
  EXPECT_TRUE(is_refused(tuner.save(), "strength"));
  EXPECT_EQ(read_text("looks/a.toml"), saved);
  EXPECT_TRUE(is_refused(Tuner("b.exr --no-browser").save(), "--save"));
}

TEST_F(Tune, AnswersOnlyItsOwnPage) {
  const Tuner tuner("b.exr --no-browser");
  EXPECT_TRUE(std::regex_match(tuner.address, std::regex(R"(http://127\.0\.0\.1:\d+/[0-9a-f]{32}/)")));
  EXPECT_NE(Tuner("b.exr --no-browser").root, tuner.root);
  const Tuner::Reply page =
      tuner.send("GET", tuner.root, "", "Host: localhost:80\r\nOrigin: http://localhost:80\r\n");
  EXPECT_TRUE(holds(page.body, "<!doctype html>"));
  EXPECT_TRUE(holds(page.head, "default-src 'self'"));
  for (const std::string& path : {std::string("/"), std::string("/setup"), tuner.root.substr(0, 32) + "g/"})
    EXPECT_TRUE(is_refused(tuner.send("GET", path), "address", 403));
  for (const char* headers :
       {"", "Host: example.com\r\n", "Host: 127.0.0.1.example.com\r\n", "Host: 127.0.0.1\r\nOrigin: null\r\n",
        "Host: 127.0.0.1\r\nOrigin: http://127.0.0.1:1\r\n"})
    EXPECT_TRUE(is_refused(tuner.send("GET", tuner.root + "setup", "", headers), "address", 403)) << headers;
  EXPECT_EQ(tuner.send("GET", tuner.root + "../b.exr").status, 404);
  EXPECT_TRUE(holds(read_text("/proc/net/tcp"), fmt::format("0100007F:{:04X} 00000000:0000 0A", tuner.port)));
}

TEST_F(Tune, ARequestCanNameNoFileAndGetsTheChecksOfTheCommandLine) {
  write_text("other.toml", "strength = 1");
  Tuner tuner("b.exr --save mine.toml --no-browser");
  for (const char* field : {"dirt", "kernel", "aperture", "specular"})
    EXPECT_TRUE(is_refused(tuner.set(field, "e.exr"), "cannot open"));
  EXPECT_EQ(tuner.set("depth", "e.exr").status, 200) << "it is idle";
  EXPECT_TRUE(is_refused(tuner.set("perspective", "2"), "cannot open"));
  EXPECT_TRUE(is_refused(tuner.edit({{"kind", "look"}, {"name", "other.toml"}}), "other.toml"));
  EXPECT_TRUE(is_refused(tuner.picture({{"view", "other.toml"}}), "no view"));
  EXPECT_TRUE(is_refused(tuner.set("octaves", "17"), "16"));
  EXPECT_TRUE(is_refused(tuner.set("glow-layer", "missing"), "no layer"));
  EXPECT_TRUE(is_refused(tuner.set("strength", "1:0,2:1"), "--frame"));
  for (const char* look : {"version = 2\nbase = 'other.toml'", "dirt = 'e.exr'"}) {
    tuner.draft["look"] = look;
    EXPECT_EQ(tuner.picture().status, 422);
    EXPECT_EQ(tuner.save().status, 422);
  }

  tuner.draft["look"] = "version = 2";
  EXPECT_TRUE(
      is_refused(tuner.send("POST", tuner.root + "picture", std::string((1 << 20) + 1, ' ')), "limit", 413));
  for (const std::string& body :
       {std::string(), std::string("[]"), std::string("{\xff"), std::string(500'000, '[')})
    EXPECT_EQ(tuner.send("POST", tuner.root + "picture", body).status, 422);
  for (const Json& odd : std::vector<Json>{
           {{"room", {0, 1}}},
           {{"room", {1e9, 1}}},
           {{"centre", {2, 0}}},
           {{"exposure", 99}},
           {{"show", "buffers"}},
           {{"edit", {{"kind", "remove"}}}},
           {{"edit", {{"kind", "remove"}, {"glow", -1}}}},
           {{"edit", {{"kind", "click"}, {"field", "rays"}, {"whole", {48, 32}}, {"at", {48, 0}}}}}})
    EXPECT_EQ(tuner.picture(odd).status, 422) << odd;
  EXPECT_EQ(tuner.picture().status, 200);
}

TEST_F(Tune, GivesTheBrowserAnAddressThatWorksOnce) {
  write_text("xdg-open", "#!/bin/sh\necho \"$1\" > opened\n");
  shell("chmod +x xdg-open; mkfifo opened");
  const Tuner tuner("b.exr", "export PATH=$PWD:$PATH;");
  const std::string opened = shell("timeout 60 head -1 opened | tr -d '\\n'").out;
  EXPECT_FALSE(holds(opened, tuner.root.substr(0, 33)));
  const std::string path = opened.substr(opened.rfind('/'));
  EXPECT_TRUE(holds(tuner.send("GET", path).head, "Location: " + tuner.root));
  EXPECT_EQ(tuner.send("GET", path).status, 403);
}

TEST_F(Tune, FailsBeforeItListens) {
  write_text("broken.exr", read_text("b.exr").substr(0, 900));
  shell("ln -s b.exr link.toml");
  const std::string tune = "timeout 60 glowtool tune --no-browser ";
  EXPECT_TRUE(refuses(tune + "broken.exr", "broken.exr"));
  EXPECT_TRUE(refuses(tune + "b.exr --save nowhere/a.toml", "nowhere"));
  EXPECT_TRUE(refuses(tune + "b.exr --save e.exr", "an image", 2));
  EXPECT_TRUE(refuses(tune + "b.exr --save link.toml", "link.toml", 2));
  EXPECT_TRUE(holds(shell("echo tune b.exr | timeout 60 glowtool batch -").err, "batch"));
}

}  // namespace
}  // namespace test::tune_test
