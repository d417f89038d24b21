#pragma once

#include "look/load.h"
#include "parser.h"
#include "progress.h"
#include "sequence/sequence.h"

namespace glow::app {

/// Warns of what the looks disagree on.
Look load_look(const LookRequest& request, Context& context);

/// The options that describe a glow job, which several commands take.
class JobOptions {
 public:
  void add_inputs(Parser& parser);
  void add_look(Parser& parser);
  void add_outputs(Parser& parser);
  void add_device(Parser& parser);
  void add_sequence(Parser& parser);

  /// After parsing. Both warn of options that can have no effect.
  FrameJob job(Context& context) const;
  Sequence sequence(Context& context) const;
  const std::string& second_name() const { return second_name_; }
  std::string& beauty() { return job_.beauty; }

  bool skip_existing = false;
  ProgressStyle progress = ProgressStyle::automatic;

 private:
  /// Whether an output makes every input a beauty.
  bool is_for_many() const;

  FrameJob job_;
  /// MASK, or more beauties.
  std::string second_name_;
  Words further_names_;
  LookRequest look_;
  std::vector<int> frames_;
  Shard shard_;
  MovieOptions movie_;
};

}  // namespace glow::app
