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
  void add_all(auto&... ids) { (add(ids), ...); }

  void operator()(Input& /*input*/) {}
  void operator()(Emit& emit) {
    for (Emit::Term& term : emit.terms) add_all(term.colour, term.matte);
  }
  void operator()(Clipping& clipping) { add(clipping.colour); }
  void operator()(Headroom& headroom) { add_all(headroom.nearby, headroom.around); }
  void operator()(Filter& filter) {
    for (Path& path : filter.paths) add_all(path.from, path.weight);
  }
  void operator()(Convolve& convolve) { add(convolve.from); }
  void operator()(Mix& mix) { add_all(mix.from, mix.weight); }
  void operator()(Sum& sum) {
    for (NodeId& term : sum.terms) add(term);
  }
  void operator()(Composite& composite) {
    add_all(composite.base, composite.light, composite.drain, composite.holdout);
  }
};

std::vector<NodeId*> operands_of(Node& node) {
  Operands operands;
  std::visit(operands, node.operation);
  return std::move(operands.found);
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
}

std::optional<NodeId> Plan::gathered_from(NodeId id) const {
  const auto* filter = nodes[id].is_buffer ? std::get_if<Filter>(&nodes[id].operation) : nullptr;
  if (!filter || nodes[filter->paths[0].from].is_buffer) return std::nullopt;
  return filter->paths[0].from;
}

int Plan::margin() const {
  const auto uses_coverage = [](const Node& node) {
    const auto* emit = std::get_if<Emit>(&node.operation);
    return emit && std::ranges::any_of(emit->terms, &Emit::Term::is_coverage);
  };
  return std::ranges::any_of(nodes, uses_coverage) ? background_reach : 0;
}

size_t Plan::convolutions() const {
  return std::ranges::count_if(
      nodes, [](const Node& node) { return std::holds_alternative<Convolve>(node.operation); });
}

std::string to_text(const Plan& plan) {
  constexpr std::array kinds{"input",    "emit", "clipping", "headroom", "filter",
                             "convolve", "mix",  "sum",      "composite"};
  static_assert(kinds.size() == std::variant_size_v<decltype(Node::operation)>);
  std::string text;
  for (size_t id = 0; const Node& node : plan.nodes) {
    text += fmt::format("{} = {}({}) {}", id++, kinds.at(node.operation.index()),
                        fmt::join(node.operands(), ", "), node.name);
    if (node.channels != all_channels) text += fmt::format(", channel {}", node.channels.begin);
    text += node.is_buffer ? fmt::format(", buffer {}\n", to_text(node.box)) : "\n";
  }
  return text;
}

}  // namespace glow
