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

TEST_F(Docs, HelpHasTheCommonCaseOnItsFirstScreen) {
  const std::string screen = glowtool("--help | head -24").out;
  for (const std::string part :
       {"glowtool beauty.exr emission.exr -o out.exr", "--strength", "diff ", "Exit status"})
    EXPECT_TRUE(holds(screen, part));
}

}  // namespace
}  // namespace test::docs_test
