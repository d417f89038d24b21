#include <gtest/gtest.h>

#include <random>

#include "look/builtin.h"
#include "plan/stack.h"
#include "support/plans.h"

namespace glow::graph_test {
namespace {

using test::plan_of;

int count_gathered(const Plan& plan) {
  int count = 0;
  for (NodeId id = 0; id < plan.nodes.size(); ++id) count += plan.gathered_from(id).has_value();
  return count;
}

/// The multiplications of all the filters.
double work_of(const Plan& plan) {
  double products = 0;
  for (const Node& node : plan.nodes) {
    const auto* filter = std::get_if<Filter>(&node.operation);
    for (const Path& path : filter ? filter->paths : std::vector<Path>{}) {
      Box box = plan.nodes[path.from].box;
      for (const Step& step : path.steps) {
        box = box_after({&step, 1}, box);
        products += static_cast<double>(box.area()) * step.bank.taps;
      }
    }
  }
  return products;
}

void expect_paths_fit(const Plan& plan, const Node& node, const Filter& filter) {
  for (const Path& path : filter.paths) {
    const Node& from = plan.nodes[path.from];
    EXPECT_EQ(box_after(path.steps, from.box), node.box) << node.name;
    EXPECT_FALSE(overlap(from.channels, node.channels).empty()) << node.name;
    EXPECT_TRUE(path.colour == identity_matrix || from.channels == all_channels) << node.name;
    EXPECT_TRUE(from.is_buffer || (node.is_buffer && filter.paths.size() == 1)) << node.name;
  }
}

/// What the renderer takes for granted.
void expect_sound(const Plan& plan) {
  SCOPED_TRACE(to_text(plan));
  for (NodeId id = 0; id < plan.nodes.size(); ++id) {
    const Node& node = plan.nodes[id];
    for (const NodeId operand : node.operands()) EXPECT_LT(operand, id);
    if (const auto* filter = std::get_if<Filter>(&node.operation)) expect_paths_fit(plan, node, *filter);
    EXPECT_TRUE(node.is_buffer || node.box == plan.frame);
  }
}

TEST(Plans, TheWholeFrameIsOneGraph) {
  EXPECT_EQ(to_text(plan_of("size = '16px'\noctaves = 2\nblend = 'conserve'\ndirt = 'd.png'\nglow-max = 2",
                            {{0, 200}, {0, 100}}, true)),
            R"(0 = input() input 0
1 = input() input 1
2 = emit(1) source
3 = filter(2) source 1/4, buffer 56x31-3-3
4 = filter(3) source 1/8, buffer 31x19-3-3
5 = filter(4) glow 1/8, buffer 31x19-3-3
6 = filter(5, 3) glow 1/4, buffer 56x31-3-3
7 = filter(6) glow
8 = input() input 3
9 = mix(7, 8) dirt
10 = mix(2) drain
11 = input() input 4
12 = composite(0, 9, 10, 11) result
13 = composite(9, 11) glow alone
)");
}

TEST(Plans, RandomStacksAreSoundAtAnySize) {
  std::mt19937 random(1);
  const auto any_of = [&](const auto& choices) { return choices[random() % std::size(choices)]; };
  const std::array changes{"",
                           "dispersion = 0.3",
                           "tint = [1, 0.5, 0]",
                           "threshold = 2",
                           "edge = 'clamp'",
                           "glow-max = 1",
                           "strength = 0",
                           "streaks = 3",
                           "saturation = 2"};
  for (int round = 0; round < 150; ++round) {
    std::string toml = fmt::format("blend = '{}'\n", any_of(std::array{"add", "conserve", "alpha-add"}));
    for (int glow = 0; glow <= round % 4; ++glow)
      toml += fmt::format("[[glow]]\nbase = '{}'\n{}\n", any_of(builtin_looks()).name, any_of(changes));
    const Box frame{{0, any_of(std::array{1, 7, 300, 1000})}, {0, any_of(std::array{1, 64, 555})}};
    expect_sound(plan_of(toml, frame.moved(-5, 11)));
  }
}

TEST(Plans, GlowsOnOneSourceShareItsPyramid) {
  const Plan stack =
      plan_of("[[glow]]\nbase = 'default'\n[[glow]]\nbase = 'haze'\n[[glow]]\nbase = 'anamorphic'");
  EXPECT_EQ(stack.sources, std::vector<NodeId>(3, stack.source));
  EXPECT_EQ(count_gathered(stack), 1);
  EXPECT_LT(work_of(stack), 0.8 * (work_of(plan_of("")) + work_of(plan_of("base = 'haze'")) +
                                   work_of(plan_of("base = 'anamorphic'"))));

  const Plan apart = plan_of("[[glow]]\nthreshold = 1\n[[glow]]\nthreshold = 2");
  EXPECT_NE(apart.sources[0], apart.sources[1]);
  EXPECT_EQ(count_gathered(apart), 2);
}

TEST(Plans, WhatHasNoStrengthTakesNoBuffer) {
  const Plan plan = plan_of("base = 'star'\nstrength = 0\nstreak-strength = 0");
  EXPECT_EQ(std::ranges::count(plan.nodes, true, &Node::is_buffer), 0) << to_text(plan);
}

TEST(Plans, AWideGlowTakesNoMoreWork) {
  const auto work = [](int sigma) {
    return work_of(plan_of(fmt::format("size = '{}px'\noctaves = 1", sigma)));
  };
  for (const int sigma : {8, 64, 512}) EXPECT_LT(work(sigma), work(4)) << sigma;
}

TEST(Plans, ReachIsThatOfTheFurthestEffect) {
  const Reach reach =
      plan_of("size = '10px'\nstreaks = 2\nstreak-length = '300px'\nstreak-width = '1px'").reach;
  EXPECT_NEAR(reach.x, 306, 1e-6);
  EXPECT_NEAR(reach.y, 50, 1e-6);
}

TEST(StackedPlan, DoesTheWorkOfEachImageOnce) {
  for (const std::string look : {"default", "neon", "prism", "radeon"}) {
    const Plan plan = plan_of("base = '" + look + "'", {{0, 200}, {0, 120}});
    ASSERT_TRUE(can_stack(plan)) << look;
    const Plan stack = stacked(plan, 7);
    EXPECT_EQ(stack.frame.height(), 7 * 120);
    EXPECT_LE(work_of(stack), 7 * work_of(plan)) << look;
    for (const Node& node : stack.nodes) {
      if (const auto* filter = std::get_if<Filter>(&node.operation)) expect_paths_fit(stack, node, *filter);
    }
  }
  EXPECT_FALSE(can_stack(plan_of("base = 'star'")));
  EXPECT_FALSE(can_stack(plan_of("base = 'rays'")));
}

}  // namespace
}  // namespace glow::graph_test
