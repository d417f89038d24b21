// The fuzzer's checks, on seeded texts made of each parser's own words.

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "support/parser_checks.h"

namespace test::parsers_test {
namespace {

TEST(Parsers, RefuseATextOrKeepItsMeaning) {
  const std::map<std::string, std::vector<std::string>> words{
      {"pattern", {"a", "/", ".", "#", "####", "%", "%04d", "%d", "$F", "$F4", "-", "7", "@"}},
      {"ranges", {"1", "20", "300", "-", ",", "x", "0", "2147483647", " "}},
      {"animated", {"a=", "a=pulse(0,", "a=flicker(", "1", "0.5", "1e6", ",", "1,2)", ":", "-", ")", "nan"}},
      {"batch", {"a", " ", "'", "\"", "\\", "#", "$x", "{{", "\t", "é", "''"}},
      {"look",
       {"[[glow]]\n",
        "version = 1\n",
        "base = 'soft'\n",
        "base = 'racer'\n",
        "taps = [1, 2]\n",
        "size = '5px'\n",
        "octaves = 3\n",
        "weights = [1, 0]\n",
        "streaks = 2\n",
        "glow-max = 0\n",
        "blend = 'screen'\n",
        "crypto = ['a=2', 'b']\n",
        "[[glow.id]]\nname = '3'\n",
        "full-frame = true\n",
        "aperture = 'circle'\n",
        "aspect = 2\n",
        "x",
        "[",
        "@",
        "}",
        "x = "}}};
  std::mt19937 random(1);
  for (const auto& [parser, pieces] : words) {
    int accepted = 0;
    for (int round = 0; round < 2000; ++round) {
      std::string text;
      for (int count = 1 + round % 5; count > 0; --count) text += pieces[random() % pieces.size()];
      const ParserVerdict verdict = check_parser(parser, text);
      ASSERT_EQ(verdict.fault, "") << parser << ": " << text;
      accepted += verdict.is_accepted;
    }
    EXPECT_GT(accepted, 200) << parser;
  }
}

}  // namespace
}  // namespace test::parsers_test
