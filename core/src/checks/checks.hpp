#pragma once

#include <optional>

#include "checks/subject.hpp"
#include "midline/bootstrap.hpp"

namespace midline {

/// Each rung of the sweep changes the penalty by this factor, and so df by about 1.4.
inline constexpr double kSweepFactor = 4;
inline constexpr int kSweepRungs = 3;

/// Such as "penalty / 16" for -2.
std::string rung_name(int rung);

/// Whether two curves have much the same path, order and length. See Refit for the measures.
bool much_the_same(double path_difference, double order_agreement, const Curve& a, const Curve& b);

/// These two are for a plain curve that was fitted without times. The first lacks `outliers`.
Diagnosis diagnose_untimed(MatrixView points, const Fitted& fitted, const FitOptions& options,
                           const std::function<void()>& poll);
Bootstrap bootstrap_untimed(MatrixView points, const Fitted& fitted, const FitOptions& options,
                            std::size_t replicates, const std::function<void()>& poll);

/// Fills the tables of `diagnosis`. Returns the note smoothing_sensitive, where it holds.
std::optional<Finding> check_refits(const Subject& subject, const Fitted& fitted,
                                    Diagnosis& diagnosis);

std::optional<Finding> tied_projections(const Subject& subject);
std::optional<Finding> single_point_bend(const Subject& subject);

}  // namespace midline
