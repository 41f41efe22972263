#pragma once

#include <functional>

#include "midline/diagnose.hpp"
#include "search/search.hpp"
#include "solve/estimate.hpp"
#include "solve/objective.hpp"

namespace midline {

/// A fit under examination, back in the form in which it was fitted.
class Subject {
 public:
  /// `rows` is the most that the sample may have.
  Subject(MatrixView points, const Fitted& fitted, FitOptions given,
          const std::function<void()>& poll, std::size_t rows);
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;

  /// The fit's curve, as the solver holds it.
  [[nodiscard]] Shape shape() const { return respaced(path(), path().pieces()); }
  [[nodiscard]] Estimate estimate(const Setting& setting) const {
    return {shape(), smoothness(penalty), setting};
  }
  /// The fit's own rules, on these rows.
  [[nodiscard]] Setting setting(const Sample& rows, const Workers& workers = {}) const {
    return {rows.points, rows.weights, options.loss, problem.pins, workers};
  }
  [[nodiscard]] Smoothness smoothness(double amount) const;
  [[nodiscard]] const Path& path() const { return index.path(); }

  FitOptions options;
  LocalSource source;
  /// As the fit had it, and the search that the fit was judged against.
  Problem problem;
  Search free;
  Sample sample;
  double penalty;
  SegmentIndex index;
  /// Of the sample.
  Placement placed;
  Tube tube;
  /// The root mean square distance of its inlying rows.
  double scatter = 0;
};

}  // namespace midline
