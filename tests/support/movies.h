#pragma once
// Movies are made and read by the ffmpeg on the PATH.

#include <fmt/format.h>

#include "support/cli.h"

namespace test {

class WithFfmpeg : public Cli {
 protected:
  /// What a command that must succeed prints.
  static std::string output_of(const std::string& command) {
    const Result result = shell(command);
    EXPECT_EQ(result.status, 0) << command << "\n" << result.err;
    return result.out;
  }
  static std::string ffmpeg(const std::string& arguments) {
    return output_of("ffmpeg -v error -nostdin -y " + arguments);
  }

  /// Twelve small frames that all differ. `options` may add an input.
  static std::string clip(const std::string& name, const std::string& options = "",
                          const std::string& size = "96x64") {
    ffmpeg(fmt::format("-f lavfi -i testsrc2=96x64:r=30000/1001,trim=end_frame=12,scale={},setsar=1 {} {}",
                       size, options, name));
    return name;
  }
  static inline const std::string with_sound = "-f lavfi -i sine=d=0.4:r=48000";

  /// Such as "stream=width,height", of its pictures, in ffprobe's order and with a comma after each.
  static std::string facts(const std::string& file, const std::string& entries,
                           const std::string& streams = "V") {
    return output_of(fmt::format(
        "ffprobe -v error -select_streams {} -show_entries {} -of default=nk=1:nw=1 {} | tr '\\n' ,", streams,
        entries, file));
  }
  static std::string times(const std::string& file) { return facts(file, "frame=pts_time"); }
  static std::string sound(const std::string& file) {
    return ffmpeg("-i " + file + " -map 0:a -c copy -f data -");
  }
  /// The bytes of all its frames. `options` come before the input.
  static std::string pixels(const std::string& file, const std::string& format,
                            const std::string& options = "") {
    return ffmpeg(fmt::format("{} -i {} -map 0:V -fps_mode passthrough -pix_fmt {} -f rawvideo -", options,
                              file, format));
  }

  /// Of two runs of bytes. 256 if their lengths differ.
  static int largest_step(const std::string& a, const std::string& b) {
    int largest = a.size() == b.size() && !a.empty() ? 0 : 256;
    for (size_t i = 0; largest < 256 && i < a.size(); ++i)
      largest = std::max(largest, std::abs(static_cast<uint8_t>(a[i]) - static_cast<uint8_t>(b[i])));
    return largest;
  }
};

}  // namespace test
