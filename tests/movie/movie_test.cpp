// What a movie keeps, and how it stands in for a sequence.
#include "support/json.h"
#include "support/movies.h"

namespace test::movie_test {
namespace {

using Movies = WithFfmpeg;

TEST_F(Movies, KeepTheirCodecTimesAndSound) {
  for (const auto& [name, options] : std::map<std::string, std::string>{
           {"a.mp4", "-pix_fmt yuv420p"},
           {"a.mkv", "-c:v libx265 -x265-params log-level=error -pix_fmt yuv420p10le"},
           {"a.mov", "-c:v prores_ks -profile:v 1 -c:a pcm_s24le"},
           {"a.webm", "-c:a libvorbis"},
           {"b.mkv", "-c:v ffv1 -c:a flac"}}) {
    glowtool(clip(name, fmt::format("{} {}", with_sound, options)) + " -o o" + name);
    const std::string entries = "stream=codec_name,pix_fmt,width,height,duration";
    EXPECT_EQ(facts("o" + name, entries), facts(name, entries));
    EXPECT_EQ(times("o" + name), times(name)) << name;
    EXPECT_TRUE(sound("o" + name) == sound(name)) << name;
    EXPECT_GT(largest_step(pixels("o" + name, "gray"), pixels(name, "gray")), 10) << name;
  }
  EXPECT_EQ(facts("oa.mov", "stream=profile"), "LT,");
}

TEST_F(Movies, KeepUnevenAndLateTimes) {
  const std::string uneven =
      "-vf 'settb=1/90000,setpts=(N*N*300+N*3000)' -fps_mode passthrough -enc_time_base 1/90000 -pix_fmt "
      "yuv420p";
  clip("late.mkv", "-output_ts_offset 7 " + with_sound);
  for (const std::string& name :
       {clip("a.mp4", uneven), clip("a.mkv", uneven),
        clip("pieces.mp4", "-movflags frag_keyframe+empty_moov"), std::string("late.mkv")}) {
    glowtool(name + " -o o" + name);
    EXPECT_EQ(times("o" + name), times(name)) << name;
  }
}

TEST_F(Movies, CutWithoutEncodingGiveTheFramesThatAPlayerShows) {
  ffmpeg("-ss 0.12 -i " + clip("a.mp4", with_sound) + " -c copy cut.mp4");
  glowtool("cut.mp4 -o o.mp4 --strength 0 --codec h264:0");
  EXPECT_EQ(times("o.mp4"), times("cut.mp4"));
  EXPECT_EQ(largest_step(pixels("o.mp4", "yuv420p"), pixels("cut.mp4", "yuv420p")), 0);
}

TEST_F(Movies, KeepTagsTimecodeAndPixelAspect) {
  glowtool(
      clip(
          "a.mov",
          with_sound +
              " -vf setsar=4/3 -timecode 01:02:03:04 -metadata title='A $title' -metadata:s:a language=fin") +
      " -o o.mov");
  const std::string entries = "stream=sample_aspect_ratio:stream_tags=timecode:format_tags=title";
  EXPECT_TRUE(holds(facts("o.mov", entries), "4:3,01:02:03:04,A $title,"));
  EXPECT_EQ(facts("o.mov", "stream_tags=language", "a"), "fin,");
}

TEST_F(Movies, ShowTheSameWayUpInEveryOrientation) {
  const std::string stored = read_text(clip("a.mp4", "-qp 0 -pix_fmt yuv444p"));
  const auto word = [](int sign) {
    return std::string{static_cast<char>(sign < 0 ? -1 : 0), static_cast<char>(sign), 0, 0};
  };
  for (const auto [a, b, c, d] : std::vector<std::array<int, 4>>{
           {0, 1, -1, 0}, {0, -1, 1, 0}, {-1, 0, 0, -1}, {-1, 0, 0, 1}, {0, 1, 1, 0}}) {
    SCOPED_TRACE(fmt::format("{} {} {} {}", a, b, c, d));
    write_text("t.mp4", std::string(stored).replace(stored.find("tkhd") + 44, 20,
                                                    word(a) + word(b) + word(0) + word(c) + word(d)));
    glowtool("t.mp4 --strength 0 --codec h264:0 -o o.mp4");
    const std::string entries = "stream=width,height:stream_side_data=rotation";
    EXPECT_EQ(facts("o.mp4", entries), facts("t.mp4", entries));
    EXPECT_EQ(largest_step(pixels("o.mp4", "yuv444p"), pixels("t.mp4", "yuv444p")), 0);

    // A PNG cannot say that it is turned, so its pixels are.
    ffmpeg("-i t.mp4 -frames:v 1 expected.png");
    EXPECT_LE(largest_difference(glow("t.mp4 --strength 0 --frame 1", "o.png"), load("expected.png")),
              2.1 / 255);
  }
}

TEST_F(Movies, GiveWhatTheirFramesDo) {
  clip("a.mkv", "-c:v ffv1 -pix_fmt bgr0");
  clip("mask.mkv", "-vf hflip,format=gray -c:v ffv1");
  ffmpeg("-i a.mkv -pix_fmt rgb24 a.%02d.png");
  ffmpeg("-i mask.mkv mask.%02d.png");
  const std::string look = " --look neon --strength 1:0,12:3";
  glowtool("a.##.png mask.##.png -o frames.##.png" + look);
  const std::string expected = pixels("frames.%02d.png", "rgb24");
  for (const std::string inputs :
       {"a.mkv mask.mkv", "a.##.png mask.mkv --codec ffv1", "a.mkv mask.##.png --threads 5"}) {
    glowtool(inputs + " -o o.mkv -o o.##.png" + look);
    EXPECT_EQ(largest_step(pixels("o.mkv", "rgb24"), expected), 0) << inputs;
    EXPECT_EQ(largest_step(pixels("o.%02d.png", "rgb24"), expected), 0) << inputs;
  }
}

TEST_F(Movies, GoWithASequenceByTheirOrder) {
  ffmpeg("-i " + clip("a.mkv", "-c:v ffv1 -pix_fmt bgr0") + " -pix_fmt rgb24 -start_number 1001 a.%04d.png");
  EXPECT_EQ(largest_difference(glow("a.####.png a.mkv --frame 1005", "o.png"),
                               glow("a.1005.png a.1005.png --mask-as light", "p.png")),
            0);
  EXPECT_EQ(largest_difference(glow("a.mkv a.####.png --frame 5", "o.png"), load("p.png")), 0);
  shell("rm a.1012.png");
  EXPECT_TRUE(refuses("glowtool a.mkv a.####.png -o o.mkv", "has 11 frames, but a.mkv has 12"));
  EXPECT_TRUE(refuses("glowtool a.####.png a.mkv -o o.mkv", "has 12 frames, but a.####.png has 11"));
}

TEST_F(Movies, HaveOneReading) {
  clip("a.mp4");
  // Grey, and so a matte, in all but one frame.
  clip("mask.mkv", "-vf \"hue=s='eq(n,2)'\" -c:v ffv1");
  const Json report = Json::parse(glowtool("a.mp4 mask.mkv -o o.mp4 --json -").out);
  ASSERT_EQ(report["frames"].size(), 12);
  for (const Json& frame : report["frames"]) EXPECT_EQ(frame["reading"], "weight");
  EXPECT_EQ(Json::parse(glowtool("a.mp4 mask.mkv -o o.mp4 --frames 3 --json -").out)["assume"], "mask=matte");
}

TEST_F(Movies, ChosenFramesKeepTheirTimesAndTheirSound) {
  clip("a.mov", with_sound + " -c:v ffv1 -pix_fmt bgr0 -c:a pcm_s16le");
  glowtool("a.mov --frames 4-10x3 --strength 0 -o o.mov");
  EXPECT_EQ(times("o.mov"), "0.000000,0.100100,0.200200,");
  constexpr size_t frame = size_t{96} * 64 * 3;
  const std::string all = pixels("a.mov", "rgb24");
  EXPECT_TRUE(pixels("o.mov", "rgb24") ==
              all.substr(3 * frame, frame) + all.substr(6 * frame, frame) + all.substr(9 * frame, frame));
  EXPECT_NEAR(std::stod(facts("o.mov", "stream=duration", "a")), 0.2336, 0.025);
}

TEST_F(Movies, OfStillsHaveTheRateThatIsGiven) {
  save("still.png", noise(33, 17).as("uint8"));
  EXPECT_TRUE(holds(glowtool("still.png --frames 1-3 -o o.mp4").err, "is 34x18"));
  EXPECT_EQ(facts("o.mp4", "stream=r_frame_rate,nb_frames,pix_fmt"), "yuv420p,24/1,3,");
  glowtool("still.png --frames 1-3 -o o.mov --fps 23.976 --codec prores:4 --view agx");
  EXPECT_EQ(facts("o.mov", "stream=width,r_frame_rate,profile"), "4444,33,24000/1001,");
  EXPECT_TRUE(
      holds(glowtool(clip("a.mp4", with_sound) + " -o o.mp4 --fps 10").err, "lacks the audio stream"));
  glowtool("a.mp4 -o o.mkv --fps 10");
  for (const std::string name : {"o.mp4", "o.mkv"})
    EXPECT_EQ(facts(name, "format=duration"), "1.200000,") << name;
}

TEST_F(Movies, SayWhatBecomesOfSoundThatDoesNotFit) {
  clip("a.mp4", with_sound);
  EXPECT_TRUE(holds(glowtool("a.mp4 -o o.webm").err, "encoded again"));
  EXPECT_EQ(facts("o.webm", "stream=codec_name", "a"), "opus,");
  EXPECT_FALSE(holds(glowtool("a.mp4 -o o.mkv").err, "warning"));
  EXPECT_TRUE(sound("o.mkv") == sound("a.mp4"));
}

TEST_F(Movies, AreSkippedOnlyIfTheSameSettingsMadeThem) {
  clip("a.mp4");
  const auto skipped = [](const std::string& job) {
    return Json::parse(glowtool("a.mp4 --skip-existing --json - -o " + job).out)["skipped"];
  };
  for (const std::string output : {"o.mp4", "o.mkv", "o.apng", "o.webp"}) {
    EXPECT_EQ(skipped(output), 0) << output;
    EXPECT_EQ(skipped(output), 12) << output;
    EXPECT_EQ(skipped(output + " --strength 1:0.5,12:2"), 0) << output;
  }
  EXPECT_EQ(skipped("o.mp4 --frames 1-5"), 0);
}

TEST_F(Movies, AreTakenFromAFolderOnlyByName) {
  shell("mkdir in");
  for (const std::string name : {"in/a.mp4", "in/b.gif", "in/c.apng"}) clip(name);
  EXPECT_TRUE(holds(glowtool("in/ -o out/").err, "a.mp4"));
  EXPECT_EQ(files_in("out"), (std::vector<std::string>{"b.gif", "c.apng"}));
  EXPECT_EQ(times("out/b.gif"), times("in/b.gif"));
  glowtool("'in/*.mp4' in/b.gif -o 'more/{name}.mkv' --codec ffv1 --strength 1:0,12:1");
  EXPECT_EQ(facts("more/a.mkv", "stream=codec_name"), "ffv1,");
  EXPECT_EQ(shell("glowtool in/a.mp4 in/b.gif -o 'stills/{name}.jpg'").status, 1);
  EXPECT_EQ(files_in("stills"), std::vector<std::string>{"b.jpg"});
}

TEST_F(Movies, AreDescribed) {
  EXPECT_EQ(Json::parse(glowtool("info " + clip("a.mp4") + " --json -").out)["movie"]["frames"], 12);
  EXPECT_EQ(glowtool("a.mp4 -o o.mp4 --dry-run").out, "a.mp4 -> o.mp4\n");
  EXPECT_EQ(files_in(), std::vector<std::string>{"a.mp4"});
}

TEST_F(Movies, TakeNoMoreMemoryForMoreFrames) {
  if (!can_limit_memory) GTEST_SKIP();
  const auto kilobytes = [](int frames) {
    ffmpeg(fmt::format("-f lavfi -i testsrc2=128x72 -frames:v {} -c:v ffv1 a.mkv", frames));
    return std::stoi(
        output_of("glowtool a.mkv -o o.mkv -q --threads 2 & while kill -0 $! 2>/dev/null; do "
                  "awk '/^VmHWM/ {print $2}' /proc/$!/status 2>/dev/null; done | tail -n 1"));
  };
  // The frames between them come to 40 MB.
  EXPECT_LT(kilobytes(3000), kilobytes(30) + 4000);
}

}  // namespace
}  // namespace test::movie_test
