#include "plan/plan.h"

#include <fmt/ranges.h>

namespace glow {
namespace {

/// Collects the places where an operation names another node.
struct Operands {
  std::vector<NodeId*> found;

  void add(NodeId& id) { found.push_back(&id); }
  void add(std::optional<NodeId>& id) {
    if (id) add(*id);
  }
  template <class Item>
  void add(std::vector<Item>& list) {
    for (Item& item : list) add(item);
  }
  void add(auto& operation) {
    std::apply([&](auto&... members) { (add(members), ...); }, operation.operands());
  }
};

std::vector<NodeId*> operands_of(Node& node) {
  Operands operands;
  std::visit([&](auto& operation) { operands.add(operation); }, node.operation);
  return std::move(operands.found);
}

/// The rows above and below its own that a node reads.
int own_margin(const Node& node) {
  if (const auto* emit = std::get_if<Emit>(&node.operation)) return emit->margin();
  if (std::holds_alternative<LightDepth>(node.operation)) return depth::reach;
  return std::holds_alternative<Exclude>(node.operation) ? background_reach : 0;
}

int margin_of(const std::vector<Node>& nodes) {
  std::vector<int> margins;
  for (const Node& node : nodes) {
    int widest = 0;
    for (const NodeId operand : node.operands()) widest = std::max(widest, margins[operand]);
    margins.push_back(widest + own_margin(node));
  }
  return std::ranges::max(margins);
}

struct Sorter {
  std::vector<Node> unsorted;
  std::vector<Node>& sorted;
  std::vector<std::optional<NodeId>> places = std::vector<std::optional<NodeId>>(unsorted.size());

  /// Moves a node into its place after all that it reads, and changes `id` to that place.
  // NOLINTNEXTLINE(misc-no-recursion): as deep as the longest chain of levels.
  void place(NodeId& id) {
    if (!places[id]) {
      for (NodeId* operand : operands_of(unsorted[id])) place(*operand);
      places[id] = sorted.size();
      sorted.push_back(std::move(unsorted[id]));
    }
    id = *places[id];
  }
};

}  // namespace

std::vector<NodeId> Node::operands() const {
  std::vector<NodeId> ids;
  for (const NodeId* id : operands_of(const_cast<Node&>(*this))) ids.push_back(*id);
  return ids;
}

NodeId Plan::add(Node node) {
  nodes.push_back(std::move(node));
  return nodes.size() - 1;
}

NodeId Plan::add_buffer(Node node) {
  node.is_buffer = true;
  return add(std::move(node));
}

void Plan::sort() {
  Sorter sorter{std::exchange(nodes, {}), nodes};
  for (NodeId* output : {&result, &glow, &source}) sorter.place(*output);
  for (NodeId& own : sources) sorter.place(own);
  margin = margin_of(nodes);
}

std::optional<NodeId> Plan::gathered_from(NodeId id) const {
  const auto* filter = nodes[id].is_buffer ? std::get_if<Filter>(&nodes[id].operation) : nullptr;
  if (!filter || nodes[filter->paths[0].from].is_buffer) return std::nullopt;
  return filter->paths[0].from;
}

size_t Plan::convolutions() const {
  return std::ranges::count_if(
      nodes, [](const Node& node) { return std::holds_alternative<Convolve>(node.operation); });
}

std::string to_text(const Plan& plan) {
  std::string text;
  for (size_t id = 0; const Node& node : plan.nodes) {
    text += fmt::format("{} = {}({}) {}", id++,
                        std::visit([](const auto& operation) { return operation.kind; }, node.operation),
                        fmt::join(node.operands(), ", "), node.name);
    if (node.channels != all_channels) text += fmt::format(", channel {}", node.channels.begin);
    text += node.is_buffer ? fmt::format(", buffer {}\n", to_text(node.box)) : "\n";
  }
  return text;
}

}  // namespace glow
