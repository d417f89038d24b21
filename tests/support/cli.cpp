#include "support/cli.h"
#include "support/core_driver.h"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <sstream>

namespace test {
namespace {

namespace fs = std::filesystem;

std::map<std::string, std::string> snapshot() {
  std::map<std::string, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator("."))
    files[entry.path()] = entry.is_regular_file() ? read_text(entry.path()) : "";
  return files;
}

}  // namespace

std::string program() { return GLOW_BIN_DIR "/glowtool"; }

std::string read_text(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

void write_text(const std::string& path, const std::string& text) {
  std::ofstream(path, std::ios::binary) << text;
}

std::vector<std::string> files_in(const std::string& folder) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

testing::AssertionResult holds(const std::string& text, const std::string& part) {
  if (text.contains(part)) return testing::AssertionSuccess() << "'" << part << "' is in: " << text;
  return testing::AssertionFailure() << "'" << part << "' is not in: " << text;
}

testing::AssertionResult has_pixel(const Image& image, int x, int y, const std::vector<double>& expected,
                                   double tolerance, double scale) {
  std::vector<double> got;
  bool is_near = expected.size() <= image.channels.size();
  for (size_t c = 0; is_near && c < expected.size(); ++c)
    got.push_back(scale * image.at(x, y, static_cast<int>(c)));
  for (size_t c = 0; c < got.size(); ++c) is_near = is_near && std::abs(got[c] - expected[c]) <= tolerance;
  return testing::AssertionResult(is_near) << "the pixel is " << testing::PrintToString(got);
}

void Cli::SetUp() {
  std::string name = fs::temp_directory_path() / "glowtool-test-XXXXXX";
  folder_ = mkdtemp(name.data());
  fs::current_path(folder_);
  unsetenv("OCIO");
  if (const char* device = std::getenv("GLOW_TEST_DEVICE")) require_device(device);
}

void Cli::require_device(const std::string& kind) {
  if (holds(shell("glowtool devices").out, kind + ":0")) return;
  const char* required = std::getenv("GLOW_REQUIRE_DEVICES");
  if (required && holds(required, kind)) FAIL() << "there is no " << kind << " device";
  GTEST_SKIP() << "there is no " << kind << " device";
}

void Cli::TearDown() {
  fs::current_path(fs::temp_directory_path());
  fs::remove_all(folder_);
}

std::string Cli::data(const std::string& name) { return GLOW_SOURCE_DIR "/testdata/" + name; }

std::string Cli::sample(const std::string& name) {
  write_text(name, read_text(data("samples/" + name)));
  return name;
}

Result Cli::shell(const std::string& command) {
  std::string script =
      "PATH='" GLOW_BIN_DIR "':$PATH; export DATA='" + data("") + "'; exec </dev/null; " + command;
  const std::array streams{memfd_create("out", MFD_CLOEXEC), memfd_create("err", MFD_CLOEXEC)};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, streams[0], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, streams[1], STDERR_FILENO);
  std::string bash = "bash";
  std::string flag = "-c";
  const std::array<char*, 4> arguments{bash.data(), flag.data(), script.data(), nullptr};
  pid_t child = 0;
  posix_spawnp(&child, "bash", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  waitpid(child, &status, 0);
  const auto drain = [](int stream) {
    std::string text = read_text("/proc/self/fd/" + std::to_string(stream));
    close(stream);
    return text;
  };
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), drain(streams[0]),
          drain(streams[1])};
}

Result Cli::glowtool(const std::string& arguments) {
  const char* device = std::getenv("GLOW_TEST_DEVICE");
  Result result = shell("glowtool " + arguments + (device ? std::string(" --device ") + device : ""));
  EXPECT_EQ(result.status, 0) << "glowtool " << arguments << "\n" << result.out << result.err;
  return result;
}

Image Cli::glow(const std::string& arguments, const std::string& output) {
  if (const char* driver = std::getenv("GLOW_TEST_DRIVER")) {
    return glow_by_driver(driver, arguments, [](const std::string& command) {
      const Result result = shell(command);
      EXPECT_EQ(result.status, 0) << result.err << read_text("request");
    });
  }
  fs::remove(output);
  glowtool(arguments + " -o " + output);
  return load(output);
}

Image Cli::glow_of(const Image& light, const std::string& options) {
  save("light.exr", light);
  return glow("light.exr light.exr --mask-as light --show glow --type float " + options);
}

testing::AssertionResult Cli::refuses(const std::string& command, const std::string& cause, int status) {
  const auto before = snapshot();
  const Result result = shell(command);
  auto failure = testing::AssertionFailure() << command << "\nstatus " << result.status << ", " << result.err;
  if (result.status != status || !holds(result.err, cause)) return failure;
  if (!result.err.starts_with("glowtool: error: ") || std::ranges::count(result.err, '\n') != 1)
    return failure << "is not one line";
  if (snapshot() != before) return failure << "and files changed";
  return testing::AssertionSuccess();
}

}  // namespace test
