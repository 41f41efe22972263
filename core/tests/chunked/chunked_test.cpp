#include <gtest/gtest.h>

#include "midline/midline.hpp"
#include "samples.hpp"

namespace midline {
namespace {

/// The rows, cut before each of `cuts`. The first two answers are joined on the way.
ChunkedRows in_chunks(const Matrix& points, std::span<const double> weights,
                      std::vector<std::size_t> cuts) {
  cuts.push_back(points.rows());
  return {points.rows(), points.cols(), [&points, weights, cuts](const Message& question) {
            std::vector<Message> answers;
            std::size_t first = 0;
            for (const std::size_t end : cuts) {
              const MatrixView chunk(points[first].data(), end - first, points.cols(),
                                     static_cast<std::ptrdiff_t>(points.cols()), 1);
              answers.push_back(
                  answer(question, chunk,
                         weights.empty() ? weights : weights.subspan(first, end - first), first));
              first = end;
            }
            answers[1] = combine(question, {answers[0], answers[1]});
            answers.erase(answers.begin());
            return answers;
          }};
}

TEST(ChunkedFit, MatchesTheFitInMemoryOnSortedUnevenAndEmptyChunks) {
  const auto cloud = samples::around(samples::parabola, 45000, 2, 0.05, 30);
  const Matrix sorted = select_rows(cloud.points, sorted_order(cloud.truth));
  std::vector<double> weights(sorted.rows(), 1.0);
  std::fill_n(weights.begin(), 9000, 3.0);
  FitOptions options;
  options.root = {44000};
  const Fit chunked = fit(in_chunks(sorted, weights, {0, 7, 7, 30000}), options);
  options.weights = weights;
  const Fit whole = fit(sorted, options);
  EXPECT_NEAR(chunked.criterion.total / whole.criterion.total, 1, 1e-5);
  const std::vector<double> positions = chunked.curve.project(sorted).position;
  EXPECT_LT(std::sqrt(squared_distance(positions, whole.rows.position) / 45000), 1e-3);
  EXPECT_GT(positions.front(), positions.back());
}

TEST(ChunkedFit, CountsABadRowAmongAllRows) {
  Matrix points = samples::around(samples::parabola, 100, 2, 0.05, 31).points;
  points[77][1] = kInfinity;
  try {
    fit(in_chunks(points, {}, {10, 60}));
    FAIL();
  } catch (const InputError& error) {
    EXPECT_EQ(error.row(), 77U);
  }
}

TEST(ChunkedFit, RefusesAQuestionThatIsCutShort) {
  EXPECT_THROW(answer(Message{0}, Matrix(1, 2), {}, 0), InputError);
}

}  // namespace
}  // namespace midline
