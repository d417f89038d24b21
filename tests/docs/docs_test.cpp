#include <fmt/format.h>

#include <sstream>

#include "support/cli.h"

namespace test::docs_test {
namespace {

namespace fs = std::filesystem;

class Docs : public Cli {
 protected:
  static fs::path root() { return fs::canonical(data("..")); }

  /// Runs a page's examples in order, in a folder with the files that they name, and counts them.
  static int run_examples(const fs::path& page) {
    shell(
        "rm -rf ./*; cp $DATA/*.exr .; for f in {1001..1004}; do ln -s beauty.exr beauty.$f.exr; ln -s "
        "mask.exr mask.$f.exr; done");
    save("kernel.exr", noise(9, 9));
    save("dirt.png", noise(16, 9).as("uint8"));
    shell("mkdir sprites masks photos");
    for (const std::string name : {"sprite.png", "sheet.png", "tile.png", "sprites/a.png", "masks/a.png"})
      save(name, noise(32, 16, "R,G,B,A").as("uint8"));
    for (const std::string name : {"photo.jpg", "photos/b.jpg"}) save(name, noise(32, 16).as("uint8"));
    shell("ffmpeg -f lavfi -i testsrc2=64x36:d=0.2 clip.mp4");
    save("matte.exr", flat(960, 540, 0.5, "Y"));
    const std::map<std::string, std::string> runners{
        {"```sh", "bash -euo pipefail example"},
        {"```python", "python3 example"},
        {"```toml", "glowtool shot.exr --frame 1 -o o.exr --look ./example"}};
    int count = 0;
    std::istringstream lines(read_text(page));
    for (std::string fence; std::getline(lines, fence);) {
      if (!runners.contains(fence)) continue;
      std::string example;
      for (std::string line; std::getline(lines, line) && line != "```";) example += line + "\n";
      write_text("example", example);
      const Result result = shell(runners.at(fence));
      EXPECT_EQ(result.status, 0) << page << "\n" << example << result.err;
      ++count;
    }
    return count;
  }
};

TEST_F(Docs, EveryExampleRuns) {
  int count = run_examples(root() / "README.md");
  for (const auto& entry : fs::directory_iterator(root() / "docs")) {
    // The tests of the Python module run that page.
    if (entry.path().extension() == ".md" && entry.path().stem() != "python")
      count += run_examples(entry.path());
  }
  EXPECT_GE(count, 14);
}

TEST_F(Docs, GeneratedPagesAreUpToDate) {
  const Result result =
      shell(fmt::format("'{0}/tools/make_docs.sh' \"$(command -v glowtool)\" . && diff reference.md "
                        "'{0}/docs' && diff gallery.md '{0}/docs'",
                        root().string()));
  EXPECT_EQ(result.status, 0) << "run ./dev docs\n" << result.out << result.err;
}

TEST_F(Docs, HelpFitsAScreenAndLeadsToEveryOption) {
  const std::string screen = glowtool("--help").out;
  EXPECT_LE(std::ranges::count(screen, '\n'), 24);
  for (const std::string part :
       {"glowtool beauty.exr emission.exr -o out.exr", "--strength", "diff ", "Exit status", "--help=all"})
    EXPECT_TRUE(holds(screen, part));

  for (const auto& [command, own_option] : {std::pair<std::string, std::string>{"tune", "--no-browser"},
                                            {"fit", "--report FILE"},
                                            {"farm", "--chunk"},
                                            {"info", "--json"},
                                            {"batch", "--threads"},
                                            {"diff", "--update"}}) {
    const std::string page = glowtool(command + " --help").out;
    EXPECT_LE(std::ranges::count(page, '\n'), 32) << command;
    EXPECT_TRUE(holds(page, own_option));
  }

  const std::string all = glowtool("--help=all").out;
  std::istringstream names(glowtool("--help=names").out);
  int count = 0;
  for (std::string name; names >> name; ++count) EXPECT_TRUE(holds(all, " " + name));
  EXPECT_GT(count, 80);
}

TEST_F(Docs, HelpFindsOptionsByAWord) {
  const std::string page = glowtool("--help=cryptomatte").out;
  EXPECT_TRUE(holds(page, "--crypto "));
  EXPECT_TRUE(holds(page, "--protect "));
  EXPECT_EQ(page.find("--strength"), std::string::npos);

  const Result result = shell("glowtool --help=walrus");
  EXPECT_EQ(result.status, 2);
  EXPECT_TRUE(holds(result.err, "no option mentions 'walrus'"));
}

}  // namespace
}  // namespace test::docs_test
