#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

namespace glow {

/// The part of a task that must happen in order, such as appending to a file. May be empty.
using Commit = std::function<void()>;

/// The one thread budget, for reading, kernels and writing. Loops may nest: the caller always works too.
/// If tasks throw, no more are started and the caller gets the exception of the lowest index.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  int size() const { return size_; }

  // Threads do not survive a fork, so they can be ended before one and started again after it. Neither may be
  // called during a loop, but for a start() that has nothing to do.
  void stop();
  void start();

  /// Runs task(0) … task(count − 1), starting them in that order. Task 0 runs on the calling thread, and so
  /// is the one that may take a lock which another thread holds across a loop of its own.
  void for_each(size_t count, const std::function<void(size_t)>& task);

  /// As for_each, with no more than `most` tasks running at once.
  void few_at_once(size_t count, size_t most, const std::function<void(size_t)>& task);

  /// As for_each, and runs what the tasks return one at a time, in index order. Tasks do not run far
  /// ahead of the commits, which bounds the memory that those hold.
  void in_order(size_t count, const std::function<Commit(size_t)>& task);

 private:
  struct Loop;
  bool run_one_task(std::unique_lock<std::mutex>& lock, std::list<Loop>::iterator from);
  // Both with the lock held.
  void announce_change();
  void wait_for_change(std::unique_lock<std::mutex>& lock);

  int size_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<unsigned> changes_ = 0;
  std::list<Loop> loops_;
  bool stopping_ = false;
  std::vector<std::jthread> workers_;
};

}  // namespace glow
