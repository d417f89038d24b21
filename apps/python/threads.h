#pragma once

// The module's threads, among Python's and across a fork.

#include <functional>
#include <memory>

#include "base/thread_pool.h"

namespace glow::python {

/// Every Glow that asks for so many threads shares one pool, which lasts as long as the process. 0 is one for
/// each core.
std::shared_ptr<ThreadPool> shared_pool(int threads);

/// Runs `work`, which may use `pool` but not Python, while other Python threads run. A fork waits for it.
void without_the_gil(ThreadPool& pool, const std::function<void()>& work);

/// Call once. Every pool's threads are ended before a fork, and each process starts them again when it needs
/// them.
void prepare_for_forks();

}  // namespace glow::python
