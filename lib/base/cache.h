#pragma once

#include <algorithm>
#include <functional>
#include <list>
#include <mutex>
#include <string>

namespace glow {

/// The last few values that were made, each under a key. May be used from many threads.
template <class Value>
class Cache {
 public:
  /// Calls `make` unless the value is kept. To keep no more than `room`, it first drops the oldest.
  Value get(const std::string& key, size_t room, const std::function<Value()>& make) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, key, &Entry::first);
    if (found != entries_.end()) return found->second;
    while (entries_.size() >= room) entries_.pop_front();
    entries_.emplace_back(key, make());
    ++made_;
    return entries_.back().second;
  }

  size_t made() const { return made_; }

 private:
  using Entry = std::pair<std::string, Value>;

  std::mutex mutex_;
  std::list<Entry> entries_;
  size_t made_ = 0;
};

}  // namespace glow
