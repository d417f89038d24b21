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
  const std::string& mask() const { return job_.mask; }
  std::string& beauty() { return job_.beauty; }

  bool skip_existing = false;
  ProgressStyle progress = ProgressStyle::automatic;

 private:
  FrameJob job_;
  LookRequest look_;
  std::vector<int> frames_;
  Shard shard_;
};

}  // namespace glow::app
