#pragma once

#include "render/report.h"
#include "shot/frame_job.h"
#include "shot/input_files.h"

namespace glow {

/// A job's beauty and mask, lined up with each other, and whatever else is opened beside them.
class Inputs final : public InputFiles {
 public:
  /// `job` must outlive this.
  Inputs(const FrameJob& job, int threads);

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
  /// The display window is at 0, 0, wherever the file has it.
  const Geometry& geometry() const { return geometry_; }
  /// The job's, and those that have been made since from this frame's pixels.
  Guesses& guesses() { return guesses_; }
  ColourSpace stored_space(const FileLayer& layer) const override;
  /// The space that the beauty glows in.
  ColourSpace working_space(const Look& look) const {
    return glow::working_space(stored_space(beauty_), look.space);
  }

  /// Decodes what will be kept of the beauty, until `is_time` to do something else.
  void read_ahead(ThreadPool& pool, const std::function<bool()>& is_time) const;
  /// Call before the last pass.
  void stop_keeping();
  /// Adds what was chosen or assumed about the beauty.
  void describe(Report& report) const;

 private:
  void line_up(std::shared_ptr<const Reader> beauty, std::shared_ptr<const Reader> mask);
  void choose_beauty();

  Guesses guesses_;
  std::shared_ptr<const Reader> origin_;
  const InputFile* mask_ = nullptr;
  FileLayer beauty_;
  Geometry geometry_;
  std::optional<ColourSpace> chosen_space_;
  /// What OpenColorIO makes of a label on the beauty that is not known here.
  std::optional<ColourSpace> foreign_space_;
};

}  // namespace glow
