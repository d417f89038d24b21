#pragma once

#include <list>

#include "io/file_guard.h"
#include "io/files.h"
#include "io/layers.h"
#include "render/reading/pictures.h"
#include "shot/file_stream.h"
#include "shot/frame_job.h"

namespace glow {

struct InputFile {
  explicit InputFile(std::shared_ptr<const Reader> opened) : reader(std::move(opened)), layers(*reader) {}

  std::shared_ptr<const Reader> reader;
  Layers layers;
  /// It is stretched over each cell of the beauty, of which this is the first, whatever its size.
  std::optional<Box> covers;
};

/// A layer and the file that it is in.
struct FileLayer {
  const InputFile* file = nullptr;
  const Layer* layer = nullptr;

  explicit operator bool() const { return layer != nullptr; }
  const Part& part() const { return file->reader->parts()[layer->part]; }
  /// Of its colour.
  SampleType type() const { return part().channels[(*layer->colour)[0]].type; }
  /// For a message: the file's name, with the layer's if there are others.
  std::string title() const;
};

/// The file's one colour layer.
FileLayer picture_in(const InputFile& file);

/// A frame's open files, and the streams that the renderer reads them through.
class InputFiles {
 public:
  /// `job` must outlive this. Files of another size than `display` are refused, unless it says to fit them.
  InputFiles(const FrameJob& job, const Box& display, int threads)
      : job_(job), display_(display), threads_(threads) {}
  virtual ~InputFiles() = default;
  InputFiles(const InputFiles&) = delete;
  InputFiles& operator=(const InputFiles&) = delete;

  const InputFile& open_another(const std::string& path, const std::optional<Box>& covers = std::nullopt);
  /// Throws if any file has changed since it was opened.
  void check_unchanged() const;

  // Each registers its channels as ones that will be read.
  ChannelRef want(const InputFile& file, const ChannelAddress& address);
  Picture picture(const FileLayer& layer);
  /// One channel, as data with no colour space.
  Picture picture(const InputFile& file, const ChannelAddress& address, std::string title);

  /// The space that a layer's colour is stored in.
  virtual ColourSpace stored_space(const FileLayer& layer) const { return layer.part().colour_space; }

  /// The height of band that suits them.
  int block_rows() const;
  uint64_t memory_needed(int rows_in_flight) const;

 protected:
  std::shared_ptr<const Reader> open(const std::string& path, std::optional<bool> undeclared_alpha = {});

  const FrameJob& job_;

  Box display_;
  /// The beauty's, in a stereo pair.
  std::string view_;
  std::list<InputFile> files_;
  std::map<std::pair<const InputFile*, size_t>, FileStream> streams_;

 private:
  int threads_;
  std::vector<FileWatch> watches_;
};

}  // namespace glow
