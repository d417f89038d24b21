#pragma once

// For __GLIBC__, whose loader is what chooses among the copies.
#include <climits>

/// Compiles a function of plain loops over bytes once for each instruction set that the kernels have.
/// The choice between them is made before ThreadSanitizer has started, which it does not survive.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__)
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
