#include "midline/tree_checks.hpp"

#include <gtest/gtest.h>

#include "fork.hpp"
#include "midline/error.hpp"

namespace midline {
namespace {

double median_width(const Matrix& bounds) {
  std::vector<double> widths(bounds.rows());
  for (std::size_t i = 0; i < bounds.rows(); ++i) widths[i] = bounds[i][1] - bounds[i][0];
  return quantile(widths, 0.5);
}

TEST(TreeChecks, FindOneTreeInAClearFork) {
  const samples::Fork fork(300, 2, 0.03, 0.9, 2);
  const Lineages found = lineages(fork.points, fork.options());
  const TreeDiagnosis diagnosis = diagnose(fork.points, found, fork.options());
  EXPECT_EQ(diagnosis.verdict.trust, Trust::kSound);
  EXPECT_EQ(diagnosis.verdict.stability, 1);
  EXPECT_EQ(diagnosis.trees.size(), 1U);
  EXPECT_EQ(diagnosis.rows_used, 300U);
}

TEST(TreeChecks, BoundEachPositionTheSameOnAnyNumberOfThreads) {
  const samples::Fork fork(300, 2, 0.03, 0.9, 1);
  LineageOptions options = fork.options();
  const Lineages found = lineages(fork.points, options);
  options.threads = 1;
  const TreeBootstrap alone = bootstrap(fork.points, found, options, 10);
  options.threads = 3;
  const Matrix bounds = interval(bootstrap(fork.points, found, options, 10), fork.points, 0.9);
  EXPECT_EQ(squared_distance(bounds.values(), interval(alone, fork.points, 0.9).values()), 0);
  EXPECT_GT(median_width(bounds), 0);
  EXPECT_LT(median_width(bounds), 0.03);

  const Matrix second = interval(alone, fork.points, 0.9, 1);
  for (std::size_t i = 0; i < second.rows(); ++i) {
    const double position = found.rows.position[i][1];
    EXPECT_TRUE(std::isnan(position) ? std::isnan(second[i][0])
                                     : second[i][0] <= position && position <= second[i][1]);
  }
  EXPECT_THROW(interval(alone, fork.points, 0.9, 2), InputError);
}

}  // namespace
}  // namespace midline
