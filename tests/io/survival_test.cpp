// Bad input, full disks and hostile surroundings.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "support/cli.h"

namespace test::survival_test {
namespace {

const std::vector<std::string> extensions{".exr", ".png", ".tif", ".jpg", ".tga", ".webp", ".hdr", ".dpx"};

template <class... Numbers>
std::string int32s(Numbers... numbers) {
  const std::array<int32_t, sizeof...(numbers)> values{static_cast<int32_t>(numbers)...};
  return {reinterpret_cast<const char*>(values.data()), sizeof values};
}

std::string attribute(const std::string& name, const std::string& type, const std::string& value) {
  return name + '\0' + type + '\0' + int32s(value.size()) + value;
}

/// An EXR file that is nothing but its header.
std::string exr_header(int left, int right, int bottom, int channels = 1, int parts = 1) {
  std::string list;
  for (int c = 0; c < channels; ++c) list += fmt::format("c{:06}", c) + '\0' + int32s(1, 0, 1, 1);
  const std::string one = int32s(0x3f80'0000);
  std::string file = "\x76\x2f\x31\x01" + int32s(parts > 1 ? 0x1002 : 2);
  for (int part = 0; part < parts; ++part) {
    file += attribute("channels", "chlist", list + '\0') + attribute("compression", "compression", "\3") +
            attribute("dataWindow", "box2i", int32s(left, 0, right, bottom)) +
            attribute("displayWindow", "box2i", int32s(left, 0, right, bottom)) +
            attribute("lineOrder", "lineOrder", {'\0'}) + attribute("pixelAspectRatio", "float", one) +
            attribute("screenWindowCenter", "v2f", int32s(0, 0)) +
            attribute("screenWindowWidth", "float", one) + attribute("name", "string", std::to_string(part)) +
            attribute("type", "string", "scanlineimage") +
            attribute("chunkCount", "int", int32s(bottom / 16 + 1)) + '\0';
  }
  return file + std::string(1000, '\0');
}

class Survival : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    save("b.exr", noise(64, 80, "R,G,B", 1, 2));
    write_text("out.exr", "an older output");
  }
  static std::string capped(int megabytes) {
    return can_limit_memory ? fmt::format("ulimit -d {}; ", megabytes << 10) : "";
  }
};

TEST_F(Survival, FilesThatAreCutShort) {
  std::vector<std::string> names{"raw.exr"};
  glowtool("b.exr -o raw.exr --compression none");
  for (const std::string& extension : extensions)
    glowtool("b.exr -o " + names.emplace_back("whole" + extension));
  for (const std::string& name : names) {
    const std::string whole = read_text(name);
    // Into the last pixels: a TGA has a trailer of 521 bytes after them, and a PNG one of 12.
    const size_t tail = name.ends_with(".tga") ? 600 : 40;
    for (const size_t size : {size_t{0}, size_t{14}, whole.size() * 55 / 100, whole.size() - tail}) {
      write_text("cut-" + name, whole.substr(0, size));
      EXPECT_TRUE(refuses("glowtool -o out.exr cut-" + name, "cut-" + name + ": ")) << size;
      if (name.ends_with(".exr")) {
        EXPECT_TRUE(refuses("glowtool -o out.exr b.exr cut-" + name, size == 0 ? "empty" : "incomplete"));
      }
    }
  }
}

TEST_F(Survival, AThousandFlippedBytes) {
  Image small = noise(12, 20, "R,G,B,A").as("half");
  save("small.exr", small);
  small.tile = 8;
  save("tiled.exr", small.with("compression", "piz"));
  std::vector<std::string> names{"small.exr", "tiled.exr"};
  for (const std::string& extension : extensions)
    glowtool("small.exr -o " + names.emplace_back("seed" + extension));
  std::mt19937 random(1);
  std::string lines;
  for (int round = 0; round < 1000; ++round) {
    const std::string& name = names[round % names.size()];
    std::string bytes = read_text(name);
    bytes[random() % bytes.size()] ^= static_cast<char>(1 << random() % 8);
    write_text(fmt::format("{}-{}", round, name), bytes);
    lines += fmt::format("info {0}-{1}\n{0}-{1} -q -o out.exr\n", round, name);
  }
  write_text("list", lines);
  const Result result = shell(capped(2000) + "glowtool batch list --json answers >/dev/null");
  EXPECT_EQ(result.status, 1) << result.err.substr(result.err.size() -
                                                   std::min<size_t>(result.err.size(), 3000));
  EXPECT_EQ(std::ranges::count(read_text("answers"), '\n'), 2000);
}

TEST_F(Survival, HeadersPastTheLimits) {
  for (const auto& [header, limit] :
       std::map<std::string, std::string>{{exr_header(0, (1 << 30) - 2, 15), "limit of 65536 pixels a side"},
                                          {exr_header(0, 65536, 0), "limit of 65536 pixels a side"},
                                          {exr_header(0, 32767, 16384), "limit of 536870912 pixels"},
                                          {exr_header(1'000'000'000, 1'000'000'009, 9), "from the origin"},
                                          {exr_header(2'147'483'000, 2'147'483'600, 9), "limit"},
                                          {exr_header(0, (1 << 30) - 1, (1 << 30) - 1), "limit"},
                                          {exr_header(0, 9, 9, 100'000), "limit of 1024"},
                                          {exr_header(0, 9, 9, 1, 257), "limit of 256"}}) {
    write_text("huge.exr", header);
    EXPECT_TRUE(refuses(capped(100) + "ulimit -t 2; glowtool --threads 2 huge.exr -o out.exr", limit));
  }
  write_text("huge.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 60000 +X 60000\n");
  EXPECT_TRUE(refuses(capped(200) + "glowtool --threads 2 huge.hdr -o out.exr", "limit of 536870912 pixels"));
}

TEST_F(Survival, FilesExactlyAtTheLimits) {
  std::string channels = "R,G,B";
  for (int c = 3; c < 1024; ++c) channels += fmt::format(",c{}", c);
  std::vector<Image> parts{flat(2, 2, 2).with("name", "rgba")};
  while (parts.size() < 256)
    parts.push_back(flat(2, 2, 0, "Z").with("name", fmt::format("p{}", parts.size())));
  save("wide.exr", flat(65536, 1, 2));
  save("tall.exr", flat(1, 65536, 2));
  save("channels.exr", flat(2, 2, 2, channels));
  save("parts.exr", parts);
  for (const std::string name : {"wide.exr", "tall.exr", "channels.exr", "parts.exr"}) {
    EXPECT_EQ(shell(capped(300) + "glowtool --threads 2 -o out.exr " + name).status, 0) << name;
    EXPECT_NEAR(load("out.exr").at(0, 0, 0), 2.5, 1e-3) << name;
  }
}

TEST_F(Survival, AHugeFrameStreamsOrIsRefusedForMemory) {
  if (!can_limit_memory) GTEST_SKIP() << "needs a memory limit";
  Image corner = flat(8, 8, 4).as("half");
  corner.display = {0, 0, 17814, 8907};
  save("huge.exr", corner);
  EXPECT_EQ(shell(capped(300) + "glowtool --threads 2 huge.exr -o out.exr").status, 0);
  EXPECT_TRUE(holds(glowtool("info out.exr --glow-layer RGB").out, "data window 17814x8907"));
  EXPECT_TRUE(refuses(capped(300) + "glowtool --threads 2 huge.exr -o o.exr --size 1px", "MB of memory"));
}

TEST_F(Survival, AFullDiskAtAnyBlock) {
  for (const std::string& extension : extensions) {
    const std::string name = "full" + extension;
    glowtool("b.exr -o " + name);
    const size_t blocks = (read_text(name).size() - 1) / 1024;
    for (const size_t limit : {size_t{1}, blocks / 2, blocks}) {
      EXPECT_TRUE(refuses(fmt::format("ulimit -f {}; glowtool b.exr --strength 0.5 -o {}", limit, name),
                          name + ": cannot write: File too large"));
    }
  }
  EXPECT_TRUE(refuses("ulimit -f 20; glowtool b.exr -o small.jpg -o out.exr", "out.exr: cannot write"))
      << "outputs appear together";
}

TEST_F(Survival, AnOutputThatIsAnInput) {
  shell("ln -s b.exr soft.exr; ln b.exr hard.exr; cp b.exr m.exr");
  for (const std::string name :
       {"b.exr", "./b.exr", "soft.exr", "hard.exr", "m.exr", "o.exr --glow-out b.exr"}) {
    EXPECT_TRUE(refuses("glowtool b.exr m.exr -o " + name, "same file as the input", 2));
  }
  EXPECT_TRUE(refuses("glowtool b.exr -o o.exr -o ./o.exr", "written twice", 2));
}

TEST_F(Survival, PathsThatAreNoFiles) {
  shell("mkdir folder.exr; mkfifo pipe.exr; echo hello > text.exr");
  EXPECT_TRUE(refuses("glowtool gone.exr -o out.exr", "gone.exr: cannot open: No such file"));
  EXPECT_TRUE(refuses("glowtool text.exr -o out.exr", "text.exr: is not an image"));
  EXPECT_TRUE(refuses("glowtool folder.exr -o out.exr", "is a folder"));
  EXPECT_TRUE(refuses("glowtool pipe.exr -o out.exr", "not a regular file"));
  EXPECT_TRUE(refuses("glowtool b.exr -o pipe.exr", "not a regular file"));
  EXPECT_TRUE(refuses("glowtool b.exr -o folder.exr", "not a regular file"));
  EXPECT_TRUE(refuses("glowtool b.exr -o gone/o.exr", "its folder does not exist"));
  EXPECT_TRUE(refuses("glowtool b.exr -o /proc/version.exr", "cannot write"));
  EXPECT_TRUE(refuses("glowtool b.exr -o o.bmp", "use one of .exr", 2));
}

TEST_F(Survival, WrongOptions) {
  for (const std::string options : {"--strength nan",
                                    "--strength inf",
                                    "--strength -1",
                                    "--strength 0,5",
                                    "--size 0",
                                    "--size 3em",
                                    "--octaves 0",
                                    "--octaves 1.5",
                                    "--weights 0,0",
                                    "--tint 1,1",
                                    "--tint '#12345'",
                                    "--edge tile",
                                    "--pad -1",
                                    "--pad 10%",
                                    "--pad 40000",
                                    "--cells 4",
                                    "--cells 0x2",
                                    "--cells 300x300",
                                    "--recover -1",
                                    "--exposure nan",
                                    "--knee 2",
                                    "--threads 0",
                                    "--compression jpeg",
                                    "--compression zip:12",
                                    "--compression piz:1",
                                    "--mask-range 1,0",
                                    "--aspect 0"}) {
    EXPECT_TRUE(refuses("glowtool b.exr -o out.exr " + options, options.substr(0, options.find(' ')), 2));
  }
  EXPECT_TRUE(refuses("glowtool b.exr -o out.exr --strenght 1", "did you mean --strength?", 2));
  EXPECT_TRUE(refuses("glowtool b.exr '' -o out.exr", "MASK", 2));
  EXPECT_TRUE(refuses("glowtool b.exr b.exr b.exr -o out.exr", "one name too many", 2));
  EXPECT_TRUE(refuses("glowtool b.exr", "no output", 2));
}

TEST_F(Survival, OddNamesAndSurroundingsChangeNothing) {
  glowtool("b.exr -o usual.exr -o usual.png --strength 0.25");
  shell("mkdir 'über 光' && cp b.exr 'über 光/a b.exr'");
  const std::string tail =
      R"( --strength 0.25 -o "$o.exr" -o "$o.png" && cmp "$o.exr" usual.exr && cmp "$o.png" usual.png)";
  for (const std::string& command : std::vector<std::string>{
           "o='über 光/c d'; glowtool 'über 光/a b.exr'", R"(o=$'\xff\n'; glowtool b.exr --json j)",
           "o=" + std::string(251, 'n') + "; glowtool b.exr", "o=o; LC_ALL=de_DE.UTF-8 glowtool b.exr",
           "o=o; OCIO=/gone.ocio glowtool b.exr",
           "o=o; HL_NUM_THREADS=x HL_TARGET=y HL_GPU_DEVICE=9 HL_TRACE_FILE=t glowtool b.exr",
           "o=o; glowtool >&- 2>&- <&- b.exr"}) {
    EXPECT_EQ(shell(command + tail).status, 0) << command;
  }
  EXPECT_TRUE(refuses("glowtool info b.exr >&-", "cannot write to standard output"));
}

TEST_F(Survival, NoLibraryIsLoadedFromTheCurrentFolder) {
  shell(R"sh(bin=$(dirname "$(command -v glowtool)")
    ldd "$bin"/glowtool "$bin"/../lib/libglow_*.so | awk '$2 == "=>" { print $1 }' | sort -u > names
    (cd "$bin/../lib" && ls libglow_*.so) >> names
    while read -r name; do echo 'not a library' > "$name"; done < names)sh");
  ASSERT_GT(files_in().size(), 20U);
  for (const std::string output : {"out.png", "out.tif", "out.webp"})
    EXPECT_GT(glow("$DATA/beauty.exr", output).peak(), 0);
}

TEST_F(Survival, AnOutputKeepsItsLinkAndItsMode) {
  shell("chmod 640 out.exr; ln -s out.exr link.exr");
  glowtool("b.exr -o link.exr");
  EXPECT_EQ(shell("stat -c '%F %a' link.exr out.exr").out, "symbolic link 777\nregular file 640\n");
  EXPECT_EQ(load("out.exr").data.width, 64);
}

TEST_F(Survival, TwoRunsOnOneOutputLeaveOneWholeFile) {
  const std::string job = "glowtool $DATA/beauty.exr $DATA/mask.exr -o ";
  EXPECT_EQ(shell(job + "alone.exr && { " + job + "out.exr & " + job +
                  "out.exr && wait $!; } && cmp alone.exr out.exr")
                .status,
            0);
}

}  // namespace
}  // namespace test::survival_test
