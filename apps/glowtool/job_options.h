#pragma once

#include "look/load.h"
#include "parser.h"
#include "progress.h"
#include "sequence/sequence.h"

namespace glow::app {

/// Warns of what the looks disagree on. The look file `edited` may be an output as well.
Look load_look(const LookRequest& request, Context& context, const std::string& edited = "");

/// The options that describe a glow job, which several commands take.
class JobOptions {
 public:
  /// With `after`, that name comes between BEAUTY and MASK.
  void add_inputs(Parser& parser, std::string* after = nullptr);
  void add_look(Parser& parser);
  void add_outputs(Parser& parser);
  void add_device(Parser& parser);
  void add_sequence(Parser& parser);
  // Parts of the outputs' and of the sequence's, for commands that write no frames.
  void add_viewing(Parser& parser);
  void add_frames(Parser& parser);

  /// Lets --look name a file that the command will write again.
  void edits_look_file(const std::string& path) { edited_ = path; }

  /// After parsing. Warns of options that can have no effect.
  FrameJob job(Context& context) const;
  Sequence sequence(const FrameJob& whole) const;
  const std::string& second_name() const { return second_name_; }
  std::string& beauty() { return job_.beauty; }
  const LookRequest& look() const { return look_; }

  bool skip_existing = false;
  ProgressStyle progress = ProgressStyle::automatic;

 private:
  /// Whether an output makes every input a beauty.
  bool is_for_many() const;

  bool has_outputs_ = false;
  FrameJob job_;
  /// MASK, or more beauties.
  std::string second_name_;
  Words further_names_;
  LookRequest look_;
  std::string edited_;
  std::vector<int> frames_;
  Shard shard_;
  MovieOptions movie_;
};

}  // namespace glow::app
