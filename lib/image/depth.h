#pragma once

// What the Plan and the kernels agree on about depth.
namespace glow::depth {

/// How far around a pixel the depth of its light is sought.
constexpr int reach = 2;

/// A light is placed among the doublings of a distance: from this many halvings, in so many steps.
constexpr int nearest_step = -3;
constexpr int steps = 10;

}  // namespace glow::depth
