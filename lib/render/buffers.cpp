#include "render/buffers.h"

#include "render/mix.h"
#include "render/operations/operations.h"
#include "render/pixels/samples.h"
#include "render/pixels/survey.h"
#include "render/steps.h"

namespace glow {
namespace {

/// Below this, waking another thread takes longer than the work.
constexpr int64_t smallest_shared_area = 16'384;

/// The `wanted` channels of a surface that holds those in `held`.
Surface channels_of(const Surface& surface, Range held, Range wanted) {
  return surface.slice(wanted.moved(-held.begin));
}

/// The `wanted` channels of `light` through a colour matrix, which needs all three.
Surface coloured(const Surface& light, const Matrix& colour, Range wanted) {
  return transformed(std::array{light, light, light}, colour).slice(wanted);
}

}  // namespace

Buffers::Buffers(const Plan& plan, const Device& device, DeviceTables& tables)
    : plan_(plan), device_(device), tables_(tables), surfaces_(plan.nodes.size()) {
  for (NodeId id = 0; id < plan.nodes.size(); ++id) {
    const std::optional<NodeId> source = plan.gathered_from(id);
    if (!source) continue;
    const Node& node = plan.nodes[id];
    gathered_[*source].push_back(id);
    surfaces_[id] = Surface(node.box, node.channels.size(), device);
    cleared_to_[id] = node.box.y.begin;
    if (device.is_cpu()) lit_[id].resize(node.box.height());
  }
}

uint64_t Buffers::memory_needed(const Plan& plan, int cells) {
  uint64_t bytes = 0;
  for (const Node& node : plan.nodes) {
    if (node.is_buffer) bytes += cells * Surface::bytes_for(node.box, node.channels.size());
    std::visit(
        [&](const auto& operation) {
          if constexpr (requires { scratch_bytes(operation, node.box); })
            bytes += scratch_bytes(operation, node.box);
        },
        node.operation);
  }
  return bytes;
}

std::vector<NodeId> Buffers::sources() const {
  const auto keys = std::views::keys(gathered_);
  return {keys.begin(), keys.end()};
}

void Buffers::reduce(NodeId source, const Surface& strip, Shares& shares) const {
  for (const NodeId id : gathered_.at(source)) {
    const Node& node = plan_.nodes[id];
    const Path& path = std::get<Filter>(node.operation).paths[0];
    shares.emplace_back(
        id, path.colour == identity_matrix
                ? run_steps_on_strip(path.steps, strip.slice(node.channels), tables_)
                : coloured(run_steps_on_strip(path.steps, strip, tables_), path.colour, node.channels));
  }
}

// Rows are cleared only as they are reached, while other threads decode, and are then still in cache.
void Buffers::clear_down_to(NodeId id, int row) {
  int& cleared_to = cleared_to_.at(id);
  surfaces_[id].rows({cleared_to, row}).clear();
  cleared_to = std::max(cleared_to, row);
}

void Buffers::add(const Shares& shares) {
  for (const auto& [id, share] : shares) {
    const Box& box = share.box();
    const Box whole = surfaces_[id].box();
    for (int y = box.y.begin; device_.is_cpu() && y < box.y.end; ++y) {
      Range& lit = lit_.at(id)[y - whole.y.begin];
      lit = joined(lit, box.x);
    }
    // On a GPU the one band may be the whole frame.
    if (box == whole && cleared_to_.at(id) == box.y.begin) {
      surfaces_[id] = share;
      cleared_to_.at(id) = box.y.end;
      continue;
    }
    clear_down_to(id, box.y.end);
    run_steps({}, share, surfaces_[id].rows(box.y).columns(box.x), true, tables_);
  }
}

bool Buffers::is_black(NodeId source) const {
  const auto is_buffer_black = [&](NodeId id) {
    const Range written{surfaces_[id].box().y.begin, cleared_to_.at(id)};
    return written.empty() || std::ranges::all_of(strips_of(written, device_), [&](Range rows) {
             return glow::is_black(surfaces_[id].rows(rows).planes());
           });
  };
  return gathered_.contains(source) && std::ranges::all_of(gathered_.at(source), is_buffer_black);
}

// The gathered buffers are the largest, and are mostly black where the lights are few.
void Buffers::run_path(const Path& path, const Surface& input, const Surface& output, bool accumulate) const {
  const auto lit_rows = lit_.find(path.from);
  if (lit_rows == lit_.end() || box_after(path.steps, input.box()).x != output.box().x)
    return run_steps(path.steps, input, output, accumulate, tables_);
  const Range rows =
      overlap(rows_needed(path.steps, output.box().y), input.box().y).moved(-input.box().y.begin);
  Range lit;
  for (int y = rows.begin; y < rows.end; ++y) lit = joined(lit, lit_rows->second[y]);
  const Range reached = lit.empty() ? lit : columns_reached(path.steps, lit);
  if (!accumulate && reached != output.box().x) output.clear();
  if (!reached.empty())
    run_steps(path.steps, input.columns(lit), output.columns(reached), accumulate, tables_);
}

void Buffers::filter(const Node& node, const Surface& output) const {
  std::array<bool, 3> is_written{};
  for (const Path& path : std::get<Filter>(node.operation).paths) {
    const Surface& input = surfaces_[path.from];
    const Range held = plan_.nodes[path.from].channels;
    const Range channels = overlap(held, node.channels);
    // A path adds to all its channels or overwrites them all, so any that are not yet written may need
    // clearing.
    const bool accumulate =
        std::ranges::any_of(std::span(is_written).subspan(channels.begin, channels.size()), std::identity());
    for (int c = channels.begin; c < channels.end; ++c) {
      if (!std::exchange(is_written.at(c), true) && accumulate)
        channels_of(output, node.channels, {c, c + 1}).clear();
    }

    const Surface target = channels_of(output, node.channels, channels);
    // The output has taken over this buffer, and so holds it already.
    if (input.empty()) continue;
    if (path.colour == identity_matrix && !path.weight) {
      run_path(path, channels_of(input, held, channels), target, accumulate);
    } else {
      const Surface plain(output.box(), 3, device_);
      run_steps(path.steps, input, plain, false, tables_);
      if (path.weight) {
        const Surface weight = surfaces_[*path.weight].rows(output.box().y);
        apply_mix({.weight = path.weight}, plain, {weight, weight, weight});
      }
      run_steps({}, path.weight ? plain : coloured(plain, path.colour, channels), target, accumulate,
                tables_);
    }
  }
  for (int c = node.channels.begin; c < node.channels.end; ++c) {
    if (!is_written.at(c)) channels_of(output, node.channels, {c, c + 1}).clear();
  }
}

void Buffers::make(NodeId id, const std::function<bool(NodeId)>& is_spare, RenderContext& context) {
  const Node& node = plan_.nodes[id];
  const BufferJob job{plan_, node.box, surfaces_, context};
  std::visit(
      [&](const auto& operation) {
        if constexpr (requires { make_buffer(operation, job); }) surfaces_[id] = make_buffer(operation, job);
      },
      node.operation);
  if (!std::holds_alternative<Filter>(node.operation)) return;

  // A node that starts as a copy of a buffer that nothing else will read is made in that one's place.
  const Path& first = std::get<Filter>(node.operation).paths[0];
  const bool is_copy = first.steps.empty() && first.colour == identity_matrix && !first.weight &&
                       plan_.nodes[first.from].channels == node.channels;
  surfaces_[id] = is_copy && is_spare(first.from) ? std::exchange(surfaces_[first.from], {})
                                                  : Surface(node.box, node.channels.size(), device_);
  const bool is_shared = device_.is_cpu() && node.box.area() >= smallest_shared_area;
  const auto strips = cut(node.box.y, is_shared ? strip_rows / 2 : node.box.height());
  context.pool.for_each(strips.size(), [&](size_t i) { filter(node, surfaces_[id].rows(strips[i])); });
}

void Buffers::build(RenderContext& context, bool keep_all) {
  std::vector<int> readers(plan_.nodes.size());
  for (const Node& node : plan_.nodes) {
    for (const NodeId operand : node.operands()) ++readers[operand];
  }
  const auto is_spare = [&](NodeId id) { return readers[id] == 1 && !keep_all; };
  for (NodeId id = 0; id < plan_.nodes.size(); ++id) {
    const Node& node = plan_.nodes[id];
    if (!node.is_buffer) continue;
    cleared_to_.contains(id) ? clear_down_to(id, node.box.y.end) : make(id, is_spare, context);
    for (const NodeId operand : node.operands()) {
      if (--readers[operand] == 0 && !keep_all) surfaces_[operand] = {};
    }
  }
}

}  // namespace glow
