#pragma once

/// Compiles a function of plain loops over bytes once for each instruction set that the kernels have.
#ifdef __x86_64__
#define GLOW_VECTORISED [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define GLOW_VECTORISED
#endif

/// Before a loop: what it writes does not overlap what it reads.
#ifdef __clang__
#define GLOW_NO_OVERLAP _Pragma("clang loop vectorize(assume_safety)")
#else
#define GLOW_NO_OVERLAP _Pragma("GCC ivdep")
#endif
