#include "base/thread_pool.h"

#include <gtest/gtest.h>

#include <atomic>
#include <numeric>
#include <stdexcept>

namespace glow::thread_pool_test {
namespace {

TEST(ThreadPool, NestedLoopsCommitInOrder) {
  for (const int threads : {1, 2, 9}) {
    ThreadPool pool(threads);
    std::vector<size_t> expected(300);
    std::ranges::iota(expected, 0);
    std::vector<std::vector<size_t>> orders(20);
    std::atomic<size_t> innermost = 0;
    pool.for_each(orders.size(), [&](size_t outer) {
      pool.in_order(expected.size(), [&](size_t i) -> Commit {
        pool.for_each(3, [&](size_t) { ++innermost; });
        return [&, i] { orders[outer].push_back(i); };
      });
    });
    for (const auto& order : orders) EXPECT_EQ(order, expected);
    EXPECT_EQ(innermost, 20U * 300 * 3);
  }
}

TEST(ThreadPool, AFailureEndsTheLoopAndTheFirstIsReported) {
  ThreadPool pool(4);
  for (const bool in_commit : {false, true}) {
    try {
      pool.in_order(100'000, [&](size_t i) -> Commit {
        const auto fail = [i] {
          if (i >= 50) throw std::runtime_error(std::to_string(i));
        };
        if (!in_commit) fail();
        return fail;
      });
      ADD_FAILURE() << "nothing was thrown";
    } catch (const std::runtime_error& error) {
      EXPECT_STREQ(error.what(), "50");
    }
  }
}

}  // namespace
}  // namespace glow::thread_pool_test
