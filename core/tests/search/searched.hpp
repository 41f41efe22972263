#pragma once

#include <utility>

#include "samples.hpp"
#include "search/candidates.hpp"

namespace midline::samples {

/// Rows made ready for the steps of a search.
class Searched {
 public:
  explicit Searched(Matrix rows)
      : points_(std::move(rows)),
        source_(points_, options_, {}),
        problem(prepare(source_, options_, {})),
        sample(draw_sample(problem)),
        progress({}, problem.frame) {}

  [[nodiscard]] Context context() { return {problem, sample, progress}; }

  /// The route that grows from `count` points of a shape, held to `stiff_df` unless that is 0.
  template <typename Outline>
  Route along(Outline outline, int count, bool closed = false, double stiff_df = 0) {
    Matrix vertices(static_cast<std::size_t>(count), points_.cols());
    for (int k = 0; k < count; ++k) {
      const auto [x, y] = outline(k / (count - (closed ? 0.0 : 1.0)));
      vertices[static_cast<std::size_t>(k)][0] = x;
      vertices[static_cast<std::size_t>(k)][1] = y;
    }
    problem.frame.enter(vertices.values());
    const Recipe start{"given", closed, [&] { return sample.space.reduce(vertices); }, stiff_df};
    return with_starts({}, {start}, context())[0];
  }

 private:
  Matrix points_;
  FitOptions options_;
  LocalSource source_;

 public:
  Problem problem;
  SearchSample sample;
  Progress progress;
};

}  // namespace midline::samples
