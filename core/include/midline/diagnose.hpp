#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "midline/finding.hpp"
#include "midline/fit.hpp"

namespace midline {

/// What `diagnose` and `bootstrap` need to know of a Fit.
struct Fitted {
  Curve curve;
  double penalty;
  Stop stop = Stop::kConverged;
};

/// The same rows fitted again, under the fit's scaling, weights, loss and stopping rule.
struct Refit {
  /// The start's name. The fit itself is "fit".
  std::string name;
  Curve curve;
  double penalty;
  double df;
  /// On the rows of the search, with the loss at the fit's scale.
  Criterion criterion;
  /// As in Candidate. Lower is better.
  double score;
  bool converged;
  /// The mean distance between this curve and the fit's, in the worse direction, as a multiple of
  /// the rows' RMS distance from the fit, or of 0.5% of its length if that is more. Below 0.5 the
  /// two are much the same.
  double path_difference;
  /// The magnitude of the rank correlation between its positions and the fit's, best aligned on a
  /// loop.
  double order_agreement;
  /// Refits that reach the same curve share a number. The fit's is 0.
  std::size_t group;
};

struct Diagnosis {
  /// The fit's findings and further notes, the gravest first. Empty when nothing was found.
  std::vector<Finding> findings;
  /// The fit, then each automatic start and perturbation under its penalty, by rising total.
  std::vector<Refit> starts;
  /// The fit's curve under a range of penalties, from the heaviest down. One of them is the fit.
  std::vector<Refit> smoothing;
  /// The number of rows that the refits used.
  std::size_t rows_used;
  /// The same as the fit's.
  Verdict verdict{};
};

/// Checks whether a fit can be trusted. `points` and `options` must be those it was fitted with.
/// Throws InputError if the columns do not match.
Diagnosis diagnose(MatrixView points, const Fitted& fitted, const FitOptions& options,
                   const std::function<void()>& poll = {});

}  // namespace midline
