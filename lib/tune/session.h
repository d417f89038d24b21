#pragma once

#include <mutex>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "sequence/sequence.h"
#include "tune/draft.h"

namespace glow {

/// Answers the page. It keeps the decoded inputs and nothing else: each request holds the whole Draft. May be
/// used from many threads, and renders one picture at a time.
class TuneSession {
 public:
  struct Start {
    /// With the names and the look of the command line.
    FrameJob job;
    /// The look's settings that were given as options, and the options that are not of the look or the view.
    std::vector<Setting> settings;
    std::vector<std::string> other_options;
    /// Empty where there is nothing to save to.
    std::string save_path;
  };

  /// Renders a first picture, so that it throws for inputs that cannot glow.
  TuneSession(Start start, Sequence sequence, RenderContext& context);

  /// JSON that describes the controls, the built-in looks, the frames and the first Draft.
  std::string setup() const;
  /// Makes the request's edit, if any, and renders the Draft. Gives a line of JSON, and then the pixels.
  std::string picture(const std::string& request);
  std::string save(const std::string& request);

 private:
  using Json = nlohmann::ordered_json;

  Draft draft_in(const Json& request) const;
  /// Refuses any file that the command line did not name.
  void check_files(Look look) const;
  void edit(Draft& draft, const Json& request);
  /// Where a click is in the beauty.
  struct Place {
    int x;
    int y;
    /// In shares of its cell.
    double across;
    double down;
  };
  static Place place_of(const Json& click, const Box& display, const Cells& cells);
  /// The job as the command line would have it, and that of one frame.
  FrameJob whole_job(const Look& look, const Json& request) const;
  FrameJob frame_job(const FrameJob& whole, const Json& request);
  std::vector<std::string> views() const;

  Start start_;
  Sequence sequence_;
  RenderContext& context_;
  std::mutex mutex_;
  DecodedFiles decoded_;

  bool has_objects_ = false;
  int height_ = 0;
};

}  // namespace glow
