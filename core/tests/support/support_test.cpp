#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>

#include "samples.hpp"
#include "support/special.hpp"
#include "support/workers.hpp"

namespace midline {
namespace {

TEST(SortedOrder, MatchesAStableSortOnTiedAndSkewedKeys) {
  Random random(1, 0);
  for (const double skew : {0.0, 1.0, 30.0}) {
    std::vector<double> keys(500);
    for (double& key : keys) key = std::exp(skew * std::round(8 * random.normal()) / 8);
    std::vector<std::size_t> expected(keys.size());
    std::iota(expected.begin(), expected.end(), 0);
    std::stable_sort(expected.begin(), expected.end(),
                     [&](auto a, auto b) { return keys[a] < keys[b]; });
    EXPECT_EQ(sorted_order(keys), expected);
  }
}

TEST(LogGamma, MatchesFactorialsAndTheHalfInteger) {
  EXPECT_NEAR(log_gamma(0.5), std::log(std::numbers::pi) / 2, 1e-12);
  EXPECT_NEAR(log_gamma(6), std::log(120.0), 1e-12);
  EXPECT_NEAR(log_gamma(13), std::log(479001600.0), 1e-12);
}

TEST(Workers, RunEachTaskOnceAndPollOnlyOnTheCaller) {
  const auto caller = std::this_thread::get_id();
  std::atomic<int> elsewhere = 0;
  std::vector<int> runs(1000);
  const Workers workers(4, [&] { elsewhere += std::this_thread::get_id() == caller ? 0 : 1; });
  workers.run(runs.size(), [&](std::size_t k) { ++runs[k]; });
  EXPECT_EQ(runs, std::vector<int>(1000, 1));
  EXPECT_EQ(elsewhere, 0);
}

TEST(Workers, PollOnlyOnTheThreadThatMadeThem) {
  int polls = 0;
  const Workers workers(2, [&] { ++polls; });
  std::thread([&] { workers.run(3, [](std::size_t) {}); }).join();
  EXPECT_EQ(polls, 0);
  workers.poll();
  EXPECT_EQ(polls, 1);
}

TEST(Workers, NeverHaveMoreAtWorkThanWereAskedForThoughTasksUseThemToo) {
  const Workers workers(3, {});
  std::atomic<int> at_work = 0;
  std::atomic<int> too_many = 0;
  workers.run(5, [&](std::size_t) {
    workers.run(6, [&](std::size_t) {
      too_many += ++at_work > 3 ? 1 : 0;
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      --at_work;
    });
  });
  EXPECT_EQ(too_many, 0);

  // All three are free again: each of these tasks waits for the other two.
  workers.run(3, [&](std::size_t) {
    ++at_work;
    while (at_work < 3) std::this_thread::yield();
  });
}

TEST(Workers, RethrowTheFirstFailure) {
  try {
    Workers(4, {}).run(100, [](std::size_t k) {
      if (k >= 7) throw std::runtime_error(std::to_string(k));
    });
    FAIL();
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "7");
  }
}

TEST(MatrixView, ReadsAnyLayout) {
  const std::vector<float> by_column = {1, 2, 3, 4, 5, 6};
  const Matrix copy = MatrixView(by_column.data(), 3, 2, 1, 3).copy();
  EXPECT_EQ(std::vector(copy.values().begin(), copy.values().end()),
            (std::vector<double>{1, 4, 2, 5, 3, 6}));
  EXPECT_EQ(MatrixView(&by_column[4], 3, 2, -2, 1).copy()[1][1], 4);
}

}  // namespace
}  // namespace midline
