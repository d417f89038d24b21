#include "render/memory/memory_renderer.h"

#include <deque>
#include <ranges>

#include "plan/stack.h"
#include "render/halo.h"
#include "render/memory/memory_frame.h"
#include "render/reading/guess_vote.h"

namespace glow {
namespace {

/// Copies any input of which one image's output could overwrite another image.
void protect_inputs(MemoryJob& job) {
  for (Pixels* input : job.inputs() | std::views::values) {
    if (job.output.is_shifted_over(*input)) *input = copy_of(*input);
  }
}

/// How many of a batch's images a GPU can take as one tall one.
int tallest_stack(const MemoryJob& job) {
  constexpr int most_rows = 1 << 15;
  constexpr int64_t most_pixels = 1 << 25;
  const Box& box = job.beauty.box;
  const auto images =
      std::min<int64_t>({job.beauty.images, most_rows / box.height(), most_pixels / box.area()});
  const MemoryJob stack = job.some_images({0, static_cast<int>(std::max<int64_t>(images, 1))});
  const bool fits = stack.output.suits_kernels() &&
                    std::ranges::all_of(stack.inputs() | std::views::values, &Pixels::suits_kernels);
  return fits ? stack.beauty.images : 1;
}

/// Each warning once, with the first image that has it unless they all do.
Report report_of(const std::deque<MemorySources>& parts, int images_in_each) {
  constexpr size_t most = 8;
  Report all = parts[0].report;
  all.warnings.clear();
  std::set<std::string> seen;
  for (size_t i = 0; i < parts.size(); ++i) {
    for (const std::string& warning : parts[i].report.warnings) {
      if (seen.size() == most || !seen.insert(warning).second) continue;
      const bool is_of_all = std::ranges::all_of(parts, [&](const MemorySources& part) {
        return std::ranges::contains(part.report.warnings, warning);
      });
      all.warnings.push_back(is_of_all ? warning
                                       : fmt::format("{} (in image {})", warning, i * images_in_each));
    }
  }
  return all;
}

}  // namespace

void MemoryRenderer::check_inputs(const MemoryJob& job) const {
  job.check_inputs();
  if (is_animated_ && !job.frame) fail_usage("the look is animated, so it needs a frame number");
}

Guesses MemoryRenderer::guesses_for(const MemoryJob& job, const Device& device) const {
  if (job.beauty.images == 1) return {};
  return vote_on_guesses({}, job.beauty.images, [&](size_t image, const Guesses& settled) {
    const Range own = Range{0, 1}.moved(static_cast<int>(image));
    return MemorySources(job.some_images(own), look_, device, settled, context_.pool).guesses;
  });
}

std::shared_ptr<PreparedPlan> MemoryRenderer::plan_for(const MemorySources& image) const {
  const int number = image.job.frame.value_or(0);
  return is_animated_ ? context_.plans.get(look_, image.reading, number)
                      : context_.plans.get(look_key_, look_, image.reading, number);
}

void MemoryRenderer::check_output(MemorySources& sources) const {
  const MemoryJob& job = sources.job;
  // Automatic padding is what the caller has made room for.
  if (look_.pad.is_automatic)
    sources.reading.pad(std::max(job.output.box.width() - job.beauty.box.width(), 0) /
                        (2 * look_.cells.columns));
  check_size(job.output.stacked_box(), output_name, sources.reading.canvas.output_data(),
             look_.pad.is_wanted());
}

bool MemoryRenderer::may_stack(const Reading& reading) const {
  // Dirt is of one image, and an object must be found in each.
  const auto needs_each = [](const GlowSettings& glow) {
    return !glow.dirt.empty() || glow.source.picks_objects();
  };
  return reading.is_on_gpu && reading.canvas.is_plain() && !is_animated_ && !look_.needs_shape() &&
         std::ranges::none_of(look_.glows, needs_each);
}

Report MemoryRenderer::render_on(MemoryJob job, const Device& device, bool may_be_repeated) const {
  const int images = job.beauty.images;
  if (images > 1) protect_inputs(job);
  const Guesses guesses = guesses_for(job, device);
  ThreadPool& pool = context_.pool;

  // Whatever can be refused is refused before anything is written.
  std::deque<MemorySources> parts;
  check_output(parts.emplace_back(job.some_images({0, 1}), look_, device, guesses, pool));
  const auto first_plan = plan_for(parts[0]);
  const int at_once =
      images > 1 && may_stack(parts[0].reading) && can_stack(first_plan->plan) ? tallest_stack(job) : 1;
  if (at_once > 1) parts.clear();
  for (const Range own : cut({static_cast<int>(parts.size()), images}, at_once))
    check_output(parts.emplace_back(job.some_images(own), look_, device, guesses, pool));
  for (MemorySources& part : parts) part.check_holdout(pool);

  // A small image has too few bands to keep the threads busy.
  constexpr int64_t small_area = 1 << 20;
  const size_t together = device.is_cpu() && job.beauty.box.area() < small_area ? pool.size() : 1;
  pool.few_at_once(parts.size(), std::min(together, parts.size()), [&](size_t i) {
    MemorySources& part = parts[i];
    const int own = part.job.beauty.images;
    const auto plan = at_once > 1 || i == 0 ? first_plan : plan_for(part);
    Frame frame(part.reading, own > 1 ? plan->stack_of(own) : plan, device, context_);
    write_output(frame, part, look_, device, may_be_repeated);
  });
  return report_of(parts, at_once);
}

Box MemoryRenderer::output_size(const MemoryJob& job) const {
  check_inputs(job);
  const Guesses guesses = guesses_for(job, cpu_device());
  Box largest;
  for (int i = 0; i < (look_.pad.is_automatic ? job.beauty.images : 1); ++i) {
    MemorySources image(job.some_images({i, i + 1}), look_, cpu_device(), guesses, context_.pool);
    Reading& reading = image.reading;
    if (look_.pad.is_automatic)
      reading.pad(padding_needed(reading, look_, image.job.frame.value_or(0), job.exposure, context_));
    largest = hull(largest, at_origin(reading.canvas.output_data()));
  }
  return largest;
}

Report MemoryRenderer::render(const MemoryJob& job) const {
  check_inputs(job);
  job.check_output();
  const Device* const holder = job.beauty.first.gpu;
  return with_fallback(beauty_name, holder ? DeviceChoice{} : job.device, [&](const DeviceChoice& choice) {
    const Device& device = holder ? *holder : open_device(choice);
    // If a GPU fails, the CPU must find the inputs as they were.
    return render_on(job, device, choice.automatic && !device.is_cpu());
  });
}

}  // namespace glow
