#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>

#include "base/thread_pool.h"
#include "io/files.h"
#include "io/layers.h"
#include "shot/frame_job.h"
#include "shot/report.h"
#include "shot/stream.h"

namespace glow {

struct InputFile {
  explicit InputFile(std::shared_ptr<const Reader> opened) : reader(std::move(opened)), layers(*reader) {}

  std::shared_ptr<const Reader> reader;
  Layers layers;
  /// It is stretched over the beauty, whatever its size.
  bool always_fits = false;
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

/// A frame's open files, lined up with the beauty.
class Inputs {
 public:
  /// Opens the files of `job`, which must outlive this.
  Inputs(const FrameJob& job, int threads);
  /// With these in the place of the job's beauty and mask. `mask` may be null.
  Inputs(const FrameJob& job, std::shared_ptr<const Reader> beauty, std::shared_ptr<const Reader> mask);

  const FileLayer& beauty() const { return beauty_; }
  /// Null unless `file` is the beauty's.
  const Layer* beauty_in(const InputFile& file) const {
    return &file == beauty_.file ? beauty_.layer : nullptr;
  }
  /// The beauty's file as it is stored, whose metadata outputs keep.
  const Reader& origin() const { return *origin_; }
  /// Null where there is none.
  const InputFile* mask() const { return mask_; }
  /// Where layers are sought: the mask, then the beauty.
  std::vector<const InputFile*> files() const;
  const InputFile& open_another(const std::string& path, bool always_fits = false);
  /// The display window is at 0, 0, wherever the file has it.
  const Geometry& geometry() const { return geometry_; }
  /// The job's, and those that have been made since from this frame's pixels.
  Guesses& guesses() { return guesses_; }
  /// Throws if any file has changed since it was opened.
  void check_unchanged() const;

  /// Registers a channel as one that will be read.
  ChannelRef want(const InputFile& file, const ChannelAddress& address);
  /// The space that a layer's colour is stored in, and the one that it glows in.
  ColourSpace stored_space(const FileLayer& layer) const;
  ColourSpace working_space(const FileLayer& layer, const Look& look) const;

  /// The height of band that suits the inputs.
  int block_rows() const;
  uint64_t memory_needed(int rows_in_flight) const;
  /// Decodes what will be kept of the beauty, until `is_time` to do something else.
  void read_ahead(ThreadPool& pool, const std::function<bool()>& is_time) const;
  /// Call before the last pass.
  void stop_keeping();
  /// Adds what was chosen or assumed about the beauty.
  void describe(Report& report) const;

 private:
  std::shared_ptr<const Reader> open(const std::string& path, std::optional<bool> undeclared_alpha = {});
  void line_up(std::shared_ptr<const Reader> beauty, std::shared_ptr<const Reader> mask);
  void choose_beauty();

  const FrameJob& job_;
  int threads_;
  Guesses guesses_;
  std::vector<FileWatch> watches_;
  std::shared_ptr<const Reader> origin_;
  std::list<InputFile> files_;
  const InputFile* mask_ = nullptr;
  FileLayer beauty_;
  Geometry geometry_;
  std::optional<ColourSpace> chosen_space_;
  /// What OpenColorIO makes of a label on the beauty that is not known here.
  std::optional<ColourSpace> foreign_space_;
  std::map<std::pair<const InputFile*, size_t>, Stream> streams_;
};

}  // namespace glow
