#pragma once

#include <span>
#include <string>
#include <vector>

#include "shot/frame_job.h"

// One job for each of many unrelated images.
namespace glow {

/// Whether it stands for another file for each input: it ends in "/", or holds "{name}".
bool is_name_template(std::string_view path);

class Folder {
 public:
  /// Finds the images in `inputs`, which are files, folders or patterns. Throws a usage Error for options
  /// that suit none of them, and for two that would give one output.
  Folder(FrameJob job, std::span<const std::string> inputs);

  size_t size() const { return images_.size(); }
  FrameJob job(size_t index) const { return job_for(job_, images_[index]); }
  /// Files that are not hidden, and are no images.
  const std::vector<std::string>& passed_over() const { return passed_over_; }

  struct Image {
    std::string path;
    /// The folders between the input that was named and the file, each with its "/".
    std::string branch;
  };

  /// `job` for one beauty, with its name in each template.
  static FrameJob job_for(FrameJob job, const Image& image);

 private:
  void add(const std::string& input);
  void add_tree(const std::string& folder, const std::string& branch);
  void add_matches(const std::string& pattern);
  void add_file(Image image, bool may_be_video);
  bool holds_outputs(const std::string& folder) const;
  void leave_out_masks();
  void check() const;

  FrameJob job_;
  std::vector<Image> images_;
  std::vector<std::string> passed_over_;
};

}  // namespace glow
