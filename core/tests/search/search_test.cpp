#include "search/search.hpp"

#include <gtest/gtest.h>

#include "search/choice.hpp"
#include "search/detail.hpp"
#include "search/ladder.hpp"
#include "search/searched.hpp"

namespace midline {
namespace {

using samples::around;
using samples::Searched;

Search searched(Searched& rows) {
  return search(draw_sample(rows.problem), rows.problem, rows.progress, std::nullopt);
}

TEST(Sample, HasOneRowForEachClumpOfReplicates) {
  const Matrix originals = around(samples::parabola, 30, 6, 0.15, 1).points;
  Random random(1, 1);
  Matrix copies = samples::normal(600, 6, random);
  scale_by(copies.values(), 0.01);
  for (std::size_t i = 0; i < 600; ++i) add_scaled(copies[i], 1, originals[i % 30]);
  EXPECT_EQ(Searched(copies).sample.size(), 30U);
  EXPECT_EQ(Searched(around(samples::parabola, 600, 6, 0.15, 1).points).sample.size(), 600U);
}

TEST(Search, StopsAfterTheFirstStartsOnAPlainCurve) {
  Searched rows(around(samples::parabola, 1000, 2, 0.03, 2).points);
  const Search found = searched(rows);
  EXPECT_TRUE(found.decisive);
  EXPECT_EQ(found.candidates.size(), 4);
}

TEST(Search, TakesAStiffRouteThroughAThickCloud) {
  const auto cloud = around([](double u) { return std::pair(6 * u, 0.0); }, 500, 5, 0.8, 3);
  Searched rows(cloud.points);
  const Search found = searched(rows);
  EXPECT_FALSE(found.decisive);
  EXPECT_LT(found.route().df, 5);
}

TEST(Ladder, ReachesTheSameFreedomFromAboveAndFromBelow) {
  Searched rows(around(samples::parabola, 600, 2, 0.05, 4).points);
  const auto any = [](const Route&) { return true; };
  const Route stiff = climbed(rows.along(samples::parabola, 9, false, 3), rows.sample, 1.2, any);
  const Route loose = climbed(rows.along(samples::parabola, 90), rows.sample, 1.2, any);
  EXPECT_GT(stiff.df, 4);
  EXPECT_LT(loose.df, 15);
  EXPECT_NEAR(stiff.score, loose.score, 0.02);
}

TEST(Detail, TakesMoreRowsOnlyWhileTheyShowMore) {
  const auto rows_used = [](Matrix points) {
    Searched rows(std::move(points));
    return follow_detail(searched(rows), rows.problem, rows.progress).sample.size();
  };
  const auto meander = [](double u) { return std::pair(150 * u, samples::circle(150 * u).second); };
  EXPECT_GT(rows_used(around(meander, 8000, 2, 0.01, 5).points), kSearchRows);
  EXPECT_EQ(rows_used(around(samples::parabola, 8000, 2, 0.05, 5).points), kSearchRows);
}

}  // namespace
}  // namespace midline
