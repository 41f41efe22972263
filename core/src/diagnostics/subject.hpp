#pragma once

#include <functional>

#include "fitting/objective.hpp"
#include "fitting/problem.hpp"
#include "fitting/trial.hpp"
#include "midline/diagnose.hpp"

namespace midline {

/// A fit under examination, back in the form in which it was fitted.
class Subject {
 public:
  /// `rows` is the most that the sample may have.
  Subject(MatrixView points, const Fitted& fitted, FitOptions given,
          const std::function<void()>& poll, std::size_t rows);
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;

  /// The fit's curve as a trial.
  [[nodiscard]] Trial trial() const;
  [[nodiscard]] Smoothness smoothness(double amount) const;
  [[nodiscard]] const Path& path() const { return index.path(); }

  FitOptions options;
  LocalSource source;
  Problem problem;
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
