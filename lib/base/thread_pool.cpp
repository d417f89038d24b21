#include "base/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <map>

#include "base/error.h"

namespace glow {
namespace {

/// For a lock that is only ever held for a moment, and so is not worth sleeping for.
void take(std::unique_lock<std::mutex>& lock) {
  for (int tries = 0; tries < 20; ++tries) {
    if (lock.try_lock()) return;
    std::this_thread::yield();
  }
  lock.lock();
}

/// Runs commits in index order, on whichever thread delivers the next one.
class CommitQueue {
 public:
  explicit CommitQueue(size_t window) : window_(window) {}

  void wait_for_room(size_t index) {
    std::unique_lock lock(mutex_);
    advanced_.wait(lock, [&] { return abandoned_ || index < next_ + window_; });
  }

  void deliver(size_t index, Commit commit) {
    std::unique_lock lock(mutex_);
    ready_.emplace(index, std::move(commit));
    // While a commit runs its entry is gone and next_ stays, so no other thread can enter this loop.
    while (auto entry = ready_.extract(next_)) {
      lock.unlock();
      if (entry.mapped()) entry.mapped()();
      entry = {};
      lock.lock();
      ++next_;
      advanced_.notify_all();
    }
  }

  void abandon() {
    const std::scoped_lock lock(mutex_);
    abandoned_ = true;
    advanced_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable advanced_;
  std::map<size_t, Commit> ready_;
  size_t window_;
  size_t next_ = 0;
  bool abandoned_ = false;
};

}  // namespace

struct ThreadPool::Loop {
  const std::function<void(size_t)>* task;
  size_t count;
  size_t next = 0;
  size_t running = 0;
  std::exception_ptr error;
  size_t error_index = 0;
};

ThreadPool::ThreadPool(int threads) : size_(std::max(threads, 1)) { start(); }

void ThreadPool::start() {
  try {
    while (std::ssize(workers_) + 1 < size_) {
      workers_.emplace_back([this] {
        std::unique_lock lock(mutex_);
        while (!stopping_) {
          if (!run_one_task(lock, loops_.begin())) wait_for_change(lock);
        }
      });
    }
  } catch (const std::system_error& error) {
    stop();
    fail("cannot start {} threads: {}; use fewer --threads", size_, error.what());
  }
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
  std::unique_lock lock(mutex_);
  stopping_ = true;
  announce_change();
  lock.unlock();
  workers_.clear();
  stopping_ = false;
}

void ThreadPool::announce_change() {
  ++changes_;
  changed_.notify_all();
}

// A frame is many short loops, and waking a thread that sleeps takes as long as one of them.
void ThreadPool::wait_for_change(std::unique_lock<std::mutex>& lock) {
  const unsigned seen = changes_;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
  lock.unlock();
  while (changes_ == seen && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  take(lock);
  changed_.wait(lock, [&] { return changes_ != seen; });
}

bool ThreadPool::run_one_task(std::unique_lock<std::mutex>& lock, std::list<Loop>::iterator from) {
  const auto loop = std::find_if(from, loops_.end(), [](const Loop& l) { return l.next < l.count; });
  if (loop == loops_.end()) return false;
  const size_t index = loop->next++;
  ++loop->running;
  lock.unlock();
  std::exception_ptr error;
  try {
    (*loop->task)(index);
  } catch (...) {
    error = std::current_exception();
  }
  take(lock);
  if (error && (!loop->error || index < loop->error_index)) {
    loop->error = error;
    loop->error_index = index;
    loop->next = loop->count;
  }
  if (--loop->running == 0 && loop->next == loop->count) announce_change();
  return true;
}

void ThreadPool::for_each(size_t count, const std::function<void(size_t)>& task) {
  // Without waking anyone.
  if (count == 1) return task(0);
  std::unique_lock lock(mutex_);
  const auto loop = loops_.insert(loops_.end(), Loop{&task, count});
  if (count > 0) announce_change();
  // A waiting caller helps only newer loops: a task of an older one could be waiting for this one.
  while (loop->next < count || loop->running > 0) {
    if (!run_one_task(lock, loop)) wait_for_change(lock);
  }
  const std::exception_ptr error = loop->error;
  loops_.erase(loop);
  if (error) std::rethrow_exception(error);
}

void ThreadPool::few_at_once(size_t count, size_t most, const std::function<void(size_t)>& task) {
  std::atomic<size_t> next = 0;
  for_each(most, [&](size_t) {
    try {
      for (size_t index = next++; index < count; index = next++) task(index);
    } catch (...) {
      next = count;
      throw;
    }
  });
}

void ThreadPool::in_order(size_t count, const std::function<Commit(size_t)>& task) {
  CommitQueue queue(3 * static_cast<size_t>(size()));
  for_each(count, [&](size_t index) {
    try {
      queue.wait_for_room(index);
      queue.deliver(index, task(index));
    } catch (...) {
      queue.abandon();
      throw;
    }
  });
}

}  // namespace glow
