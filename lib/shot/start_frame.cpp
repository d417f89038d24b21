#include "shot/start_frame.h"

#include "render/halo.h"
#include "shot/find_pictures.h"

namespace glow {
namespace {

/// A GPU takes a while to start, which is time to decode in.
const Device& await_device(const DeviceChoice& choice, const Inputs& inputs, RenderContext& context,
                           Report& report) {
  const auto starting = context.device(choice);
  const auto is_ready = [&] {
    return starting.wait_for(std::chrono::seconds(0)) != std::future_status::timeout;
  };
  if (!is_ready()) inputs.read_ahead(context.pool, is_ready);
  const DeviceInfo& info = starting.get()->info();
  report.device = info.id();
  if (info.index) report.notes.push_back(fmt::format("the device is {}, {}", info.id(), info.name));
  if (!info.index && choice.automatic)
    report.notes.emplace_back("the device is the CPU: no GPU works here (see glowtool devices)");
  return *starting.get();
}

}  // namespace

Reading read_inputs(Inputs& inputs, const FrameJob& job, const Look& look, RenderContext& context,
                    Report& report) {
  return read_pictures(find_pictures(inputs, job, look, context, report), look, job.frame.value_or(0),
                       inputs.guesses(), context.pool, report);
}

int settle_padding(Inputs& inputs, const FrameJob& job, RenderContext& context) {
  std::optional<int>& padding = inputs.guesses().padding;
  if (padding) return *padding;
  // All are read before any is rendered, because a file's channels must be asked for together.
  std::vector<std::pair<Look, Reading>> padded;
  for (Report unread; const Look& look : job.looks()) {
    Reading reading = read_inputs(inputs, job, look, context, unread);
    if (look.pad.is_automatic) padded.emplace_back(look, std::move(reading));
  }
  for (const auto& [look, reading] : padded)
    padding = std::max(padding.value_or(0),
                       padding_needed(reading, look, job.frame.value_or(0), job.viewing.exposure, context));
  return padding.value_or(0);
}

Frame start_frame(Inputs& inputs, const FrameJob& job, const Look& look, const Show& show,
                  RenderContext& context, Report& report) {
  Reading reading = read_inputs(inputs, job, look, context, report);
  if (look.pad.is_automatic) reading.pad(settle_padding(inputs, job, context));
  auto plan = context.plans.get(look, reading, job.frame.value_or(0), show);
  return {std::move(reading), std::move(plan), await_device(job.device, inputs, context, report), context};
}

uint64_t memory_needed(const Frame& frame, const Inputs& inputs, int block_rows) {
  return frame.memory_needed(block_rows) + inputs.memory_needed(frame.rows_in_flight(block_rows));
}

}  // namespace glow
