#include "threads.h"

#include <Python.h>
#ifndef _WIN32
#include <pthread.h>
#endif

#include <atomic>
#include <map>

#include "base/os/machine.h"

namespace glow::python {
namespace {

struct Pools {
  /// Held to start a call, and across a fork.
  std::mutex gate;
  std::atomic<int> calls = 0;
  std::map<int, std::shared_ptr<ThreadPool>> by_request;
};

/// Never destroyed, because a daemon thread may still be at work when the process ends.
Pools& pools() {
  static Pools& all = *new Pools;
  return all;
}

void take_back_the_gil(PyThreadState* state) {
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    // Python ends a daemon thread here if it is shutting down, by an unwinding that would abort the process.
    while (true) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

}  // namespace

std::shared_ptr<ThreadPool> shared_pool(int threads) {
  const std::scoped_lock lock(pools().gate);
  std::shared_ptr<ThreadPool>& pool = pools().by_request[threads];
  if (!pool) pool = std::make_shared<ThreadPool>(affordable_threads(threads));
  return pool;
}

void without_the_gil(ThreadPool& pool, const std::function<void()>& work) {
  {
    const std::scoped_lock lock(pools().gate);
    pool.start();
    ++pools().calls;
  }
  PyThreadState* const state = PyEval_SaveThread();
  std::exception_ptr error;
  try {
    work();
  } catch (...) {
    error = std::current_exception();
  }
  // First, because a thread that is waiting to fork holds the GIL.
  --pools().calls;
  take_back_the_gil(state);
  if (error) std::rethrow_exception(error);
}

void prepare_for_forks() {
#ifndef _WIN32
  const auto before = [] {
    pools().gate.lock();
    // With no call under way, none of the core's locks is held.
    while (pools().calls > 0) std::this_thread::sleep_for(std::chrono::microseconds(100));
    for (const auto& [threads, pool] : pools().by_request) {
      if (pool) pool->stop();
    }
  };
  const auto after = [] { pools().gate.unlock(); };
  pthread_atfork(before, after, after);
#endif
}

}  // namespace glow::python
