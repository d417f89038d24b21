#pragma once

#include <memory>
#include <string>
#include <vector>

#include "console.h"
#include "io/file_guard.h"
#include "render/context.h"
#include "reports.h"

namespace glow::app {

using Words = std::vector<std::string>;

/// What a command runs in. A batch gives all its lines one RenderContext.
struct Context {
  Console console;
  std::shared_ptr<RenderContext> renderer;
  /// Where a command leaves its facts, for a batch's answer. May be null.
  Json* facts = nullptr;
  FileGuard guard;
  Reports reports{console, guard};

  /// The batch's RenderContext if there is one, else a new one; 0 threads are as many as there are cores.
  RenderContext& use_threads(int threads);
};

// Each takes the words after its name, and gives the exit status.
int glow_command(const Words& words, Context& context);
int batch_command(const Words& words, Context& context);
int devices_command(const Words& words, Context& context);
int diff_command(const Words& words, Context& context);
int farm_command(const Words& words, Context& context);
int fit_command(const Words& words, Context& context);
int info_command(const Words& words, Context& context);
int looks_command(const Words& words, Context& context);
int tune_command(const Words& words, Context& context);

/// Runs the command that `words` name, and reports any error.
int dispatch(const Words& words, Context& context);
/// The status with which that command says that it could not do its job.
int failure_status(const Words& words);

}  // namespace glow::app
