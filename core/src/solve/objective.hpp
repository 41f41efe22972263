#pragma once

#include <vector>

#include "data/blocks.hpp"
#include "model/tube.hpp"
#include "solve/sums.hpp"
#include "solve/update.hpp"
#include "support/workers.hpp"

namespace midline {

/// The scale of the robust loss, frozen: a row's cutoff is that of the tube where the row lies on
/// the reference curve. It stays the same for every curve tried, so the criterion is one function.
struct LossScale {
  SegmentIndex reference;
  Tube tube;
};

/// Sums over rows, for any curve, under one loss.
class Objective {
 public:
  /// `scale` must outlive the objective.
  explicit Objective(const LossScale& scale) : scale_(scale) {}
  Objective(const Objective&) = default;
  Objective& operator=(const Objective&) = delete;
  virtual ~Objective() = default;

  virtual Sums sums(const SegmentIndex& index) = 0;
  [[nodiscard]] EndRule end_rule(const Path& path) const { return {path, scale_.tube.gap}; }

 protected:
  const LossScale& scale_;
};

/// The rows' positions and distances on the last curve that a descent tried.
struct LastProjection {
  /// Those of the path, as a Curve made from it would have them.
  std::vector<double> coefficients;
  Projection rows;

  /// The projection of the same points on `curve`. That is usually the last one tried, which saves
  /// a pass.
  Projection on(const Curve& curve, MatrixView points, const ProjectOptions& options) &&;
};

/// The objective on rows in this process.
class LocalObjective : public Objective {
 public:
  /// Rows are brought into `frame`, unless it is null. The arguments must outlive the objective.
  /// Each pass after the first fills `last`, unless that is null.
  LocalObjective(Rows rows, const Frame* frame, const LossScale& scale, Workers workers,
                 LastProjection* last = nullptr);

  /// One pass: each block of rows is projected and added up while it is in the cache.
  Sums sums(const SegmentIndex& index) override;
  /// A copy that starts no threads, for use inside a task.
  [[nodiscard]] LocalObjective alone() const {
    LocalObjective copy = *this;
    copy.workers_ = {};
    return copy;
  }

 private:
  Sums pass(const SegmentIndex& index, bool freezing, Projection* out = nullptr);

  Rows rows_;
  const Frame* frame_;
  Workers workers_;
  LastProjection* last_;
  std::vector<double> cutoffs_;
};

}  // namespace midline
