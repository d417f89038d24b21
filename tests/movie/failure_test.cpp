// A movie appears whole or not at all.
#include "support/movies.h"

namespace test::failure_test {
namespace {

class MovieFailures : public WithFfmpeg {
 protected:
  void SetUp() override {
    Cli::SetUp();
    write_text("o.mkv", "older");
  }

  /// Starts a long job, and runs `action` once its decoder and its encoder are running. There $! is glowtool,
  /// and $decoder and $encoder are theirs. It must end with `cause`, and leave no file and no process.
  static void expect_to_end_after(const std::string& action, const std::string& cause) {
    ffmpeg("-stream_loop 3000 -i " + clip("short.mkv") + " -c copy a.mkv");
    const Result result = shell(
        "set -m; glowtool a.mkv -o o.mkv -q & "
        "child() { for id in $(cat /proc/$!/task/*/children); do grep -qa $1 /proc/$id/cmdline && echo $id; "
        "done 2>/dev/null; }; "
        "until encoder=$(child pipe:0); decoder=$(child pipe:1); [[ $encoder && $decoder ]]; do kill -0 $! "
        "|| exit 9; done; " +
        action +
        "; wait $!; status=$?; [[ -e /proc/$encoder || -e /proc/$decoder ]] && exit 8; exit $status");
    EXPECT_EQ(result.status, 1) << result.err;
    EXPECT_TRUE(holds(result.err, cause));
    EXPECT_EQ(files_in(), (std::vector<std::string>{"a.mkv", "o.mkv", "short.mkv"}));
    EXPECT_EQ(read_text("o.mkv"), "older");
  }
};

TEST_F(MovieFailures, ACutFileIsRefused) {
  glowtool(clip("a.apng") + " -q -o a.webp");
  clip("fast.mp4", "-movflags faststart");
  for (const auto& [name, cause] :
       std::map<std::string, std::string>{{clip("a.mp4"), "moov atom not found"},
                                          {"fast.mp4", "partial file"},
                                          {clip("a.mkv"), "File ended prematurely"},
                                          {clip("a.webm"), "File ended prematurely"},
                                          {clip("a.gif"), "ends too soon"},
                                          {"a.apng", "ends too soon"},
                                          {"a.webp", "incomplete"}}) {
    const std::string whole = read_text(name);
    write_text(name, whole.substr(0, whole.size() * 3 / 4));
    EXPECT_TRUE(refuses("glowtool -q " + name + " -o o.mkv", cause)) << name;
  }
}

TEST_F(MovieFailures, DamageInTheMiddleIsRefused) {
  std::string bytes = read_text(clip("a.mov", "-c:v ffv1 -level 3 -slicecrc 1"));
  write_text("a.mov", bytes.replace(bytes.size() / 2, 8, "damaged!"));
  EXPECT_TRUE(refuses("glowtool -q a.mov -o o.mkv", "ffmpeg says: "));
}

TEST_F(MovieFailures, AFullDiskGivesFfmpegsReason) {
  clip("a.mkv", "-c:v ffv1", "640x360");
  for (const std::string output : {"o.mkv", "o.mp4", "o.gif", "o.apng"})
    EXPECT_TRUE(refuses("ulimit -f 8; glowtool -q a.mkv -o " + output, "File too large")) << output;
}

TEST_F(MovieFailures, AKilledEncoder) {
  expect_to_end_after("kill -KILL $encoder", "o.mkv: ffmpeg was ended by signal 9");
}
TEST_F(MovieFailures, AKilledDecoder) {
  expect_to_end_after("kill -KILL $decoder", "a.mkv: ffmpeg was ended by signal 9");
}
TEST_F(MovieFailures, CtrlC) { expect_to_end_after("kill -INT -- -$!", "interrupted"); }

TEST_F(MovieFailures, OneBadFrameStopsTheMovie) {
  for (const std::string name : {"a.1.png", "a.2.png", "a.4.png"}) save(name, noise(16, 16).as("uint8"));
  save("a.3.png", noise(18, 16).as("uint8"));
  EXPECT_TRUE(refuses("glowtool -q a.#.png -o o.mkv", "frame 3: o.mkv: its frames must have one size"));
  write_text("a.3.png", "not a picture");
  EXPECT_TRUE(refuses("glowtool -q a.#.png -o o.mkv", "frame 3: a.3.png"));
}

TEST_F(MovieFailures, WithoutFfmpegThereIsOneMessage) {
  save("a.png", noise(16, 16).as("uint8"));
  for (const std::string& input : {clip("a.mp4"), std::string("a.png")})
    EXPECT_TRUE(refuses("PATH=/nowhere $(command -v glowtool) -q " + input + " -o o.mkv",
                        "a movie needs ffmpeg and ffprobe"));
}

TEST_F(MovieFailures, WrongRequestsSayWhy) {
  clip("a.mp4");
  for (const auto& [words, cause] :
       std::map<std::string, std::string>{{"a.mp4 -o o.mkv --shard 1/2", "cannot be written in parts"},
                                          {"farm slurm a.mp4 -o o.mkv", "cannot write in parts"},
                                          {"a.mp4 -o o.png", "would get all 12 frames"},
                                          {"a.mp4 -o o.##.mp4", "no place for their number"},
                                          {"a.mp4 -o o.mkv --frames 10-13", "has no frame 13"},
                                          {"a.mp4 -o o.webm --codec h264", "cannot hold h264"},
                                          {"a.mp4 -o o.mkv --codec h264:52", "51"},
                                          {"a.mp4 -o o.mkv --codec ffv1:3", "takes no quality"},
                                          {"a.mp4 -o o.gif --codec vp9", "--codec needs"},
                                          {"a.mp4 -o o.##.png --fps 5", "--fps needs"},
                                          {"a.mp4 -o o.mkv --fps 0", "--fps"},
                                          {"a.mp4 -o o.mkv --compression zip", "--codec"},
                                          {"a.mp4 -o o.mkv --type half", "cannot hold half"},
                                          {"a.mp4 -o o.mp4 --alpha keep", "no alpha"},
                                          {"a.mp4 -o ./a.mp4", "is the same file"},
                                          {"a.mp4 -o o.mkv --json b.mp4", "not one for a report"}})
    EXPECT_TRUE(refuses("glowtool " + words, cause, 2)) << words;
}

TEST_F(MovieFailures, ANameIsOnlyAName) {
  const std::string bytes = read_text(clip("a.mp4", with_sound));
  for (const std::string name : {"concat:a.mp4|a.mp4", "pipe:0", "-y.mp4", "a b;$(touch x) %d [1].mp4"}) {
    write_text(name, bytes);
    glowtool(fmt::format("-o './o{0}.mp4' -- '{0}'", name));
    EXPECT_EQ(times(fmt::format("'file:o{}.mp4'", name)), times("a.mp4")) << name;
  }
  // A playlist is not followed, whatever its name.
  write_text("list.mp4", "ffconcat version 1.0\nfile a.mp4\n");
  EXPECT_TRUE(refuses("glowtool list.mp4 -o o.mkv", "is not an image"));
}

}  // namespace
}  // namespace test::failure_test
