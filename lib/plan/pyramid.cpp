#include "plan/pyramid.h"

#include <set>

namespace glow {
namespace {

std::string label(std::string_view what, Level level) {
  if (level.x == level.y) return fmt::format("{} 1/{}", what, 1 << level.x);
  return fmt::format("{} 1/{} x 1/{}", what, 1 << level.x, 1 << level.y);
}

Level finer_of(Level a, Level b) { return {std::min(a.x, b.x), std::min(a.y, b.y)}; }

}  // namespace

bool SourceLevels::Key::can_be_made_from(const Key& other) const {
  const bool holds_my_colour =
      other.light.colour == light.colour && overlap(other.light.channels, light.channels) == light.channels;
  const bool is_uncoloured = other.light == ColouredSource{light.source};
  return other != *this && other.light.source == light.source && (holds_my_colour || is_uncoloured) &&
         (other.edge == edge || other.level == Level{}) && other.level.is_no_coarser_than(level);
}

NodeId SourceLevels::at(const ColouredSource& light, Level level, Edge edge) {
  if (edge != Edge::clamp || level == Level{}) edge = Edge::black;
  const auto [entry, is_new] = levels_.try_emplace({light, edge, level});
  if (is_new)
    entry->second = plan_.add_buffer(
        {label("source", level), Levels(geometry_, edge).box(level), Filter{}, light.channels});
  return entry->second;
}

NodeId SourceLevels::resized(const ColouredSource& light, const Box& box, std::vector<Step> steps) {
  const auto [entry, is_new] = resized_.try_emplace({light, box.x, box.y});
  if (!is_new) return entry->second;
  const NodeId from = recipes_.contains(light.source) ? at({light.source}, {}, Edge::black) : light.source;
  return entry->second = plan_.add_buffer({fmt::format("source {}x{}", box.width(), box.height()), box,
                                           Filter{{{from, std::move(steps), light.colour}}}, light.channels});
}

void SourceLevels::derive(NodeId source, Level coarsest, Recipe recipe) {
  recipes_[source] = {coarsest, std::move(recipe)};
}

std::set<NodeId> SourceLevels::follow_recipes() {
  std::map<std::pair<NodeId, Edge>, Level> finest;
  for (const Key& key : std::views::keys(levels_)) {
    if (!recipes_.contains(key.light.source)) continue;
    Level& level =
        finest.try_emplace({key.light.source, key.edge}, recipes_.at(key.light.source).first).first->second;
    level = finer_of(level, key.level);
  }
  std::set<NodeId> made;
  for (const auto& [wanted, level] : finest) {
    const auto [source, edge] = wanted;
    const NodeId node = at({source}, level, edge);
    // Apart, because a recipe adds nodes and so may move this one.
    Filter filter = recipes_.at(source).second(level, edge);
    plan_.nodes[node].operation = std::move(filter);
    made.insert(node);
  }
  return made;
}

// Nearly all the work of reducing is at full size. Glows of different colours do that part once, without
// their colours, as far as the finest level that any of them needs.
void SourceLevels::share_between_colours() {
  struct Uses {
    std::set<Matrix> colours;
    Level finest;
  };
  std::map<std::pair<NodeId, Edge>, Uses> by_source;
  for (const auto& [key, node] : levels_) {
    Uses& uses = by_source.try_emplace({key.light.source, key.edge}, Uses{{}, key.level}).first->second;
    uses.colours.insert(key.light.colour);
    uses.finest = finer_of(uses.finest, key.level);
  }
  for (const auto& [source, uses] : by_source) {
    if (uses.colours.size() > 1 && uses.finest != Level{}) at({source.first}, uses.finest, source.second);
  }
}

void SourceLevels::connect() {
  const std::set<NodeId> made = follow_recipes();
  share_between_colours();
  for (const auto& [key, node] : levels_) {
    if (made.contains(node)) continue;
    Key nearest{{key.light.source}, key.edge, {}};
    std::optional<NodeId> from;
    for (const auto& [other, other_node] : levels_) {
      if (!key.can_be_made_from(other) || (from && other.level.halvings() <= nearest.level.halvings()))
        continue;
      nearest = other;
      from = other_node;
    }
    plan_.nodes[node].operation =
        Filter{{{from.value_or(key.light.source), Levels(geometry_, key.edge).down(nearest.level, key.level),
                 nearest.light.colour == key.light.colour ? identity_matrix : key.light.colour}}};
  }
}

void LevelSum::add(Level level, Path path) {
  paths_[{level == Level{} ? channels_ : plan_.nodes[path.from].channels, level}].push_back(std::move(path));
}

NodeId LevelSum::finish() {
  const Levels levels(geometry_, Edge::black);
  std::vector<Path>& at_full_size = paths_[{channels_, {}}];
  // Backwards, so that a level is complete before it is enlarged.
  for (auto& [key, paths] : std::views::reverse(paths_)) {
    const auto [channels, level] = key;
    if (level == Level{}) continue;
    const bool is_made = paths.size() == 1 && paths[0].steps.empty();
    const NodeId node =
        is_made
            ? paths[0].from
            : plan_.add_buffer({label("glow", level), levels.box(level), Filter{std::move(paths)}, channels});

    Level finer;
    for (const auto& [its_channels, other] : std::views::keys(paths_)) {
      if (its_channels == channels && other != level && other.is_no_coarser_than(level) &&
          other.halvings() > finer.halvings())
        finer = other;
    }
    // In front of the blurs: the longer a filter is, the better it hides the loading of what it adds to.
    std::vector<Path>& next = finer == Level{} ? at_full_size : paths_.at({channels, finer});
    next.insert(next.begin(), {node, levels.up(level, finer)});
  }
  return plan_.add({"glow", geometry_.frame, Filter{std::move(at_full_size)}, channels_});
}

}  // namespace glow
