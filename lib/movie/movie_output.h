#pragma once

#include "io/writer.h"
#include "movie/ffmpeg_encoder.h"
#include "render/report.h"

namespace glow {

/// A movie that is being written. It appears whole or not at all.
class MovieOutput {
 public:
  /// `makes_folders` is as for an OutputFile.
  MovieOutput(const std::string& path, MoviePlan plan, bool makes_folders);

  const std::string& path() const { return file_.path(); }
  /// Starts the encoder, for frames like the one that `first` describes. Says in `report` what will not be as
  /// it was.
  void start(WriteRequest first, Report& report);
  /// After that, from any thread. When the writer has finished, `commit` is what appends the frame.
  /// `original` is the beauty, if that is a movie's frame.
  std::unique_ptr<Writer> open_frame(const WriteRequest& request, size_t index,
                                     std::shared_ptr<const MovieFrame> original, Commit& commit);
  /// Waits for the encoder and the disk.
  void close();
  void publish() { file_.publish(); }

 private:
  class FrameWriter;

  OutputFile file_;
  MoviePlan plan_;
  Part first_;
  /// Of the planes, which may be a pixel wider or higher than the picture.
  Box frame_;
  std::unique_ptr<FrameEncoder> encoder_;
};

/// Absent for a file that is not there or not whole, and empty for one that has none.
std::optional<std::string> stamp_of_movie(const std::string& path);

}  // namespace glow
