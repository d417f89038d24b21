#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "sequence/command_line.h"
#include "support/cli.h"
#include "support/json.h"

namespace test::sequence_test {
namespace {

using Names = std::vector<std::string>;

class Sequences : public Cli {
 protected:
  void SetUp() override {
    Cli::SetUp();
    shell("mkdir in out");
    for (int frame = 1001; frame <= 1006; ++frame) {
      save(fmt::format("in/b.{}.exr", frame), noise(40, 70, "R,G,B", frame).as("half"));
      save(fmt::format("in/m.{}.exr", frame), noise(40, 70, "R,G,B", frame + 50).as("half"));
    }
  }
  static inline const std::string job =
      "in/b.####.exr in/m.%04d.exr --strength 'flicker(0,1,3)' -o 'out/o.$F4.exr' ";
};

TEST_F(Sequences, AFrameHasTheSameBytesHoweverItIsRun) {
  glowtool(job);
  ASSERT_EQ(files_in("out").size(), 6U);
  shell("mv out whole");
  const std::string farm =
      "glowtool farm slurm " + job +
      "--chunk 4 >job.sh && for task in 0 1; do SLURM_ARRAY_TASK_ID=$task bash job.sh; done";
  for (const std::string& command :
       Names{"for k in 1 2 3 4; do glowtool " + job + "--shard $k/4 --threads $k; done",
             "for f in {1001..1006}; do glowtool in/b.$f.exr in/m.$f.exr --strength 'flicker(0,1,3)' --frame "
             "$f -o out/o.$f.exr; done",
             "cat <<'END' | glowtool batch -\n" + job + "--frames 1001-1003\nglowtool " + job +
                 "--frames 1004-1006\nEND\ntrue",
             farm}) {
    EXPECT_EQ(shell("rm -rf out; mkdir out; " + command + " && diff -r whole out").status, 0) << command;
  }
}

TEST_F(Sequences, BadFramesAreNamedAndARerunFinishes) {
  shell("mv in/m.1002.exr kept; cp in/b.1005.exr whole; truncate -s 2000 in/b.1005.exr");
  const Result first = shell("glowtool " + job + "--json -");
  EXPECT_EQ(first.status, 1);
  EXPECT_TRUE(holds(first.err, "frame 1002: in/m.1002.exr: cannot open"));
  EXPECT_TRUE(holds(first.err, "frame 1005: in/b.1005.exr: the EXR file is incomplete"));
  EXPECT_EQ(files_in("out"), (Names{"o.1001.exr", "o.1003.exr", "o.1004.exr", "o.1006.exr"}));
  const Json facts = Json::parse(first.out);
  EXPECT_EQ(facts["frames"][1]["status"], "failed");
  EXPECT_GT(facts["frames"][2]["timings"]["total"], 0);

  shell("mv kept in/m.1002.exr; mv whole in/b.1005.exr");
  const Json again = Json::parse(glowtool(job + "--skip-existing --json").out);
  EXPECT_EQ(again["written"], 2);
  EXPECT_EQ(again["skipped"], 4);
}

TEST_F(Sequences, NamesThatWouldLoseWorkAreRefusedBeforeAnyWrite) {
  shell("ln -s ../in/b.1006.exr out/o.1001.exr");
  EXPECT_TRUE(refuses("glowtool in/b.####.exr -o out/one.exr", "would get all 6 frames", 2));
  EXPECT_TRUE(refuses("glowtool in/b.####.exr -o ./in/b.%d.exr", "same file as the input", 2));
  EXPECT_TRUE(refuses("glowtool " + job + "--shard 1/2", "same file as the input in/b.1006.exr", 2));
  EXPECT_TRUE(refuses("glowtool " + job + "--frames 1006-1001", "backwards", 2));
  EXPECT_TRUE(refuses("glowtool in/x.####.exr -o out/o.####.exr", "no frames of that name"));
  EXPECT_TRUE(refuses("glowtool in/b.1001.exr -o out/p.####.exr", "give --frames", 2));
}

TEST_F(Sequences, StillsNegativeFramesAndChangingSizes) {
  glowtool("in/b.1001.exr -o out/o.####.exr --frames -2-1");
  EXPECT_EQ(files_in("out"), (Names{"o.-001.exr", "o.-002.exr", "o.0000.exr", "o.0001.exr"}));
  save("in/b.1003.exr", noise(9, 9));
  glowtool("in/b.####.exr -o p.#.exr");
  EXPECT_EQ(load("p.1003.exr").data.width, 9);
  shell("cp in/b.1001.exr 'take#2.exr'");
  EXPECT_EQ(glow("'take#2.exr'", "glow#2.exr").data.width, 40);
}

TEST_F(Sequences, ADryRunOnlyLists) {
  EXPECT_EQ(glowtool(job + "--frames 1001-1006x4 --dry-run").out,
            "in/b.1001.exr in/m.1001.exr -> out/o.1001.exr\nin/b.1005.exr in/m.1005.exr -> out/o.1005.exr\n");
  EXPECT_EQ(files_in("out"), Names{});
}

TEST_F(Sequences, GapsAndAChangeOfReadingAreWarnedOf) {
  EXPECT_EQ(shell("touch in/.DS_Store; glowtool -q " + job).err, "");
  shell("rm in/b.1003.exr");
  save("in/m.1005.exr", flat(40, 70, 0.5, "Y"));
  const std::string messages = glowtool(job + "-q --threads 1").err;
  EXPECT_TRUE(holds(messages, "lacks 1003"));
  EXPECT_TRUE(holds(messages, "frame 1005: the reading changes"));
}

TEST_F(Sequences, ProgressForLogsSchedulersAndTerminals) {
  const std::string two = job + "--frames 1001-1002 ";
  EXPECT_TRUE(holds(glowtool(two).err, "[2/2] wrote out/o.100"));
  EXPECT_EQ(glowtool(two + "--progress deadline").out, "Progress: 0%\nProgress: 50%\nProgress: 100%\n");
  EXPECT_EQ(glowtool(two + "--progress tractor").out, "TR_PROGRESS 0%\nTR_PROGRESS 50%\nTR_PROGRESS 100%\n");
  EXPECT_EQ(glowtool(two + "--progress openjd").out,
            "openjd_progress: 0\nopenjd_progress: 50\nopenjd_progress: 100\n");
  const std::string terminal =
      shell("python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' glowtool " + two).out;
  EXPECT_TRUE(holds(terminal, "] 1/2  "));
  EXPECT_TRUE(holds(terminal, " frames/s  0:00 left"));
}

TEST_F(Sequences, SignalsLeaveOnlyWholeFrames) {
  glowtool("$DATA/beauty.exr $DATA/mask.exr -o whole.exr");
  for (const auto& [name, number] :
       {std::pair{"INT", 2}, {"TERM", 15}, {"USR1", 10}, {"USR2", 12}, {"ALRM", 14}, {"KILL", 9}}) {
    // With job control, because otherwise bash starts a background job deaf to SIGINT.
    const Result result = shell(
        fmt::format("set -m; rm -rf out; mkdir out; glowtool $DATA/beauty.exr $DATA/mask.exr --frames "
                    "1-9000 -o out/o.####.exr & "
                    "until [ -e out/o.0002.exr ] || ! kill -0 $!; do sleep 0.01; done; kill -{} $!; wait $!",
                    name));
    EXPECT_EQ(result.status, 128 + number);
    for (const std::string& file : files_in("out")) {
      const bool is_leftover = number == 9 && file.starts_with(".glowtool-") && file.ends_with(".tmp");
      EXPECT_TRUE(is_leftover || read_text("out/" + file) == read_text("whole.exr")) << name << " " << file;
    }
  }
}

TEST_F(Sequences, TwoThousandFramesUnderTightLimits) {
  const std::string memory = can_limit_memory ? "ulimit -d 250000 -s 1024; " : "";
  EXPECT_EQ(shell(memory + "ulimit -n 64; glowtool -q in/b.1001.exr in/m.1001.exr --frames 1-2000 --threads "
                           "32 -o out/o.####.exr")
                .err,
            "");
  EXPECT_EQ(files_in("out").size(), 2000U);
}

TEST_F(Sequences, ABatchGoesOnPastFailuresAndLinesMayBuildOnEachOther) {
  write_text("list",
             "\xef\xbb\xbf# a comment\rin/b.1001.exr -o \"out/a b.exr\" --tint #ff8000 # "
             "why\r\n\r\n--bogus\r\n'open\r\nout/a\\ b.exr -o 'out/$(c).exr'");
  const Result result = shell("glowtool batch -q list");
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(holds(result.err, "line 4: there is no option --bogus"));
  EXPECT_TRUE(holds(result.err, "line 5: a ' is not closed"));
  EXPECT_EQ(files_in("out"), (Names{"$(c).exr", "a b.exr"}));
}

TEST_F(Sequences, ABatchAnswersEachLineAsItEnds) {
  const auto converse = [](const std::string& options) {
    return shell("coproc glowtool batch - " + options +
                 R"(; for line in 'in/b.1001.exr -o o.exr' 'gone.exr -o o.exr'; do
                    echo "$line" >&"${COPROC[1]}"; read -r -t 60 answer <&"${COPROC[0]}"; echo "$answer"; done)")
        .out;
  };
  EXPECT_EQ(converse(""), "ok\nfailed: gone.exr: cannot open: No such file or directory\n");
  const std::string lines = converse("--json");
  EXPECT_EQ(Json::parse(lines.substr(0, lines.find('\n')))["frames"][0]["outputs"][0], "o.exr");
  EXPECT_EQ(Json::parse(lines.substr(lines.find('\n')))["status"], "failed");
}

TEST_F(Sequences, AFarmJobStaysWithinSlurmsArrayLimit) {
  EXPECT_TRUE(holds(glowtool("farm slurm " + job + "--frames 1001-101000").out, "--array=0-999\n"));
  const Json step = Json::parse(glowtool("farm openjd " + job + "--chunk 2").out)["steps"][0];
  EXPECT_EQ(step["parameterSpace"]["taskParameterDefinitions"][0]["range"], "0-2");
}

TEST_F(Sequences, RandomWordsSurviveQuoting) {
  constexpr std::string_view letters = "a '\"\\$`(){}#!*\n\t\xc3;&-";
  std::mt19937 random(1);
  Names words(200);
  std::string expected;
  for (std::string& word : words) {
    for (auto size = random() % 8; size > 0; --size) word += letters[random() % letters.size()];
    expected += word + '|';
  }
  const std::string quoted = glow::shell_words(words);
  EXPECT_FALSE(holds(quoted, "{{"));
  EXPECT_EQ(shell("printf '%s|' " + quoted).out, expected);
  std::erase_if(words,
                [](const std::string& word) { return word.find_first_of("\n\t") != std::string::npos; });
  EXPECT_EQ(glow::split_words(glow::shell_words(words)), words);
}

}  // namespace
}  // namespace test::sequence_test
