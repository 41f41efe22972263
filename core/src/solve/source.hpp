#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "data/survey.hpp"
#include "midline/fit.hpp"
#include "solve/objective.hpp"

namespace midline {

/// All that a fit asks of its rows, wherever they are. Each question is at most one read of them.
class Source {
 public:
  Source(std::size_t rows, std::size_t cols) : rows_(rows), cols_(cols) {}
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t cols() const { return cols_; }

  [[nodiscard]] virtual double total_weight() const = 0;
  [[nodiscard]] virtual Survey survey(const SurveyPlan& plan) const = 0;
  /// The rows with these indices, which must rise.
  [[nodiscard]] virtual Matrix select(std::span<const std::size_t> indices) const = 0;
  /// The arguments must outlive the objective.
  [[nodiscard]] virtual std::unique_ptr<Objective> objective(const Frame& frame,
                                                             const LossScale& scale) const = 0;

 private:
  std::size_t rows_;
  std::size_t cols_;
};

class LocalSource : public Source {
 public:
  /// The descent leaves its last projection in `last`, unless that is null.
  LocalSource(MatrixView points, const FitOptions& options, const std::function<void()>& poll,
              LastProjection* last = nullptr)
      : Source(points.rows(), points.cols()),
        local_{points, options.weights, options.missing},
        workers_(options.threads, poll),
        last_(last) {
    check_rows(local_);
  }

  [[nodiscard]] const Rows& local() const { return local_; }

  [[nodiscard]] double total_weight() const override { return local_.total_weight(); }
  [[nodiscard]] Survey survey(const SurveyPlan& plan) const override {
    return survey_once(local_, plan, workers_);
  }
  [[nodiscard]] Matrix select(std::span<const std::size_t> indices) const override {
    return local_.select(indices);
  }
  [[nodiscard]] std::unique_ptr<Objective> objective(const Frame& frame,
                                                     const LossScale& scale) const override {
    return std::make_unique<LocalObjective>(local_, &frame, scale, workers_, last_);
  }

 private:
  Rows local_;
  Workers workers_;
  LastProjection* last_;
};

}  // namespace midline
