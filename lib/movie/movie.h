#pragma once

#include <mutex>

#include "io/files.h"
#include "io/reader.h"
#include "movie/probe.h"

namespace glow {

class MovieFrame;

/// A movie or an animation that is being read. It has one decoder, which starts again to go back.
class Movie : public std::enable_shared_from_this<Movie> {
 public:
  /// `container` is what movie_container() says.
  Movie(std::string path, std::string_view container);

  const std::string& path() const { return path_; }
  const MovieFacts& facts() const { return facts_; }
  size_t frames() const { return facts_.timing.frames(); }
  /// Counted from 0. It is decoded only once its pixels are wanted.
  std::shared_ptr<const MovieFrame> frame(size_t index);

  /// For ffmpeg. 0 is as many as it likes.
  int threads = 0;

 private:
  friend class MovieFrame;

  void describe_frames();
  std::vector<Plane> decode(size_t index);

  std::string path_;
  FileWatch watch_;
  /// For an animation, the same file as an image. That has its labels and its metadata.
  std::shared_ptr<const Reader> still_;
  MovieFacts facts_;
  Part part_;

  std::mutex mutex_;
  std::unique_ptr<FrameDecoder> decoder_;
  size_t next_ = 0;
  std::exception_ptr error_;
};

/// One frame, as an image.
class MovieFrame final : public Reader {
 public:
  MovieFrame(std::shared_ptr<Movie> movie, size_t index);

  /// Takes it from the decoder, if that has yet to be done. This is the part that is best done in order.
  void fetch() const;
  const CodedFrame& coded() const;

  std::vector<Plane> read(size_t part, std::span<const size_t> channels, Range rows) const override;
  const Reader& stored() const override { return movie_->still_ ? movie_->still_->stored() : *this; }
  uint64_t memory_needed() const override;

 private:
  std::shared_ptr<Movie> movie_;
  size_t index_;
  mutable std::recursive_mutex mutex_;
  mutable CodedFrame frame_;
};

/// The Format::plugin of MP4, QuickTime, Matroska and WebM.
constexpr std::string_view video_plugin = "video";

}  // namespace glow
