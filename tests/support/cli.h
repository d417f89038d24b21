#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "support/image.h"

namespace test {

struct Result {
  /// 128 and up for a signal.
  int status;
  std::string out;
  std::string err;
};

/// The path of the real glowtool.
std::string program();
std::string read_text(const std::string& path);
void write_text(const std::string& path, const std::string& text);
/// Sorted, hidden ones too.
std::vector<std::string> files_in(const std::string& folder = ".");
testing::AssertionResult holds(const std::string& text, const std::string& part);

/// Whether the first channels of a pixel, times `scale`, are within `tolerance` of `expected`.
testing::AssertionResult has_pixel(const Image& image, int x, int y, const std::vector<double>& expected,
                                   double tolerance, double scale = 1);

/// Sanitizers need more address space than a memory limit leaves them.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool can_limit_memory = false;
#else
constexpr bool can_limit_memory = true;
#endif

/// Each test runs in an empty folder, with the real program on the PATH and $DATA naming testdata/.
class Cli : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// For SetUp(). Skips the test, or fails it if $GLOW_REQUIRE_DEVICES names the kind.
  static void require_device(const std::string& kind);

  /// A line of bash.
  static Result shell(const std::string& command);
  /// Runs glowtool, on $GLOW_TEST_DEVICE if that is set. It must succeed.
  static Result glowtool(const std::string& arguments);
  /// The same, and gives what it writes to `output`. With $GLOW_TEST_DRIVER, that stands in for the program.
  static Image glow(const std::string& arguments, const std::string& output = "out.exr");
  /// The glow alone of this light, in floats.
  static Image glow_of(const Image& light, const std::string& options = "");
  /// Whether the command ends with `status` and one error line that holds `cause`, and leaves every file as
  /// it was.
  static testing::AssertionResult refuses(const std::string& command, const std::string& cause,
                                          int status = 1);
  static std::string data(const std::string& name);
  /// Copies a file of testdata/samples into the test's folder, and gives its name back.
  static std::string sample(const std::string& name);

 private:
  std::filesystem::path folder_;
};

}  // namespace test
