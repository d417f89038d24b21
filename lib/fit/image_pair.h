#pragma once

#include <map>
#include <string>

#include "fit/samples.h"
#include "render/frame.h"
#include "render/pixels/encoder.h"
#include "shot/frame_job.h"
#include "shot/inputs.h"

namespace glow {

/// A job's beauty, the picture that a look should make of it, and the renderer between the two.
///
/// Pictures are compared as AFTER shows them: in its code values, clipped, if it holds integers, and else in
/// linear light. That is where its rounding and its noise are even.
class ImagePair {
 public:
  /// The job's view is the one that AFTER was made with.
  ImagePair(FrameJob job, std::string after, RenderContext& context);

  const FrameJob& job() const { return job_; }
  const std::string& after_name() const { return after_name_; }
  /// How the inputs are read under this look.
  Report report_on(const Look& look) const;
  ThreadPool& pool() const { return context_.pool; }
  /// The height to which a look's sizes refer.
  int height() const { return height_; }
  /// In each working space that gives another picture. They are decoded once, and are floats so that a faint
  /// glow is not rounded away.
  const std::map<Space, RgbPlanes>& beauties() const { return beauties_; }
  /// The beauty's, where AFTER's codes depend on it. Else empty.
  const Plane& alpha() const { return alpha_; }
  /// Whether the source may be brighter than white.
  bool has_highlights() const { return has_highlights_; }
  /// Whether the source is such that its clipped lights can be recovered.
  bool can_recover(const Look& look) const;

  // As they are compared: finite floats over the display window.
  const RgbPlanes& before() const { return before_; }
  const RgbPlanes& after() const { return after_; }
  RgbPlanes picture_of(const Look& look) const;
  const ColourSpace& compared_in() const { return encoding_.space; }
  /// The step between AFTER's values, or 0 for floats.
  float code() const { return code_; }

  /// The look's result in its working space, in which that is linear in the glow's strength.
  Samples light_of(const Look& look, const SamplePoints& points) const;
  /// Such light as it is compared. `band` gives it, with the beauty and the alpha of the same pixels.
  RgbPlanes compared(const ResultBand& band, Space space) const;

 private:
  /// Gets red, green and blue, and with the beauty alone also any alpha.
  using Use = std::function<void(const std::vector<Plane>& band)>;

  /// Gives the type of its samples.
  SampleType read_after(Inputs& inputs, const Reading& reading);
  /// The same for rows of the picture.
  RgbPlanes compared_rows(const RgbPlanes& light, Space space) const;
  /// Gives `use` these bands of the result, or of the beauty alone.
  void render(const Look& look, bool with_glow, std::span<const Range> bands, const Use& use) const;

  DecodedFiles decoded_;
  FrameJob job_;
  std::string after_name_;
  RenderContext& context_;

  int height_ = 0;
  bool has_highlights_ = false;
  Box window_;
  /// How AFTER stores light, but for its rounding.
  Encoding encoding_;
  float code_ = 0;
  std::map<Space, RgbPlanes> beauties_;
  std::map<Space, Encoder> encoders_;
  Plane alpha_;
  RgbPlanes before_;
  RgbPlanes after_;
};

}  // namespace glow
