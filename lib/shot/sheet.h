#pragma once

#include <list>

#include "shot/sheet_page.h"
#include "shot/start_frame.h"

namespace glow {

/// A labelled contact sheet of the job's wedges, or else of every stage of its look.
class ContactSheet {
 public:
  /// Plans every tile, but reads no more pixels than that takes.
  ContactSheet(const FrameJob& job, Inputs& inputs, RenderContext& context, Report& report);

  Box box() const;
  uint64_t memory_needed() const;
  /// In the working space. Can be called once.
  RgbPlanes draw(Report& report);

 private:
  void draw_buffers(SheetPage& page, Report& report);
  void draw_wedges(SheetPage& page, Report& report);

  const FrameJob& job_;
  Inputs& inputs_;
  ThreadPool& pool_;
  /// What each tile shows, which holds the most padded of them.
  Box display_;
  /// One for each tile of a wedge. For the stages, the whole look and then each octave.
  std::list<Frame> frames_;
  int tiles_ = 0;
  int columns_ = 0;
};

}  // namespace glow
