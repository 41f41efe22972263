#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "midline/matrix.hpp"

/// Hastie and Stuetzle's algorithm, in the words of the R package princurve: `lambda` is a row's
/// position and `dist` a squared distance. Rows count from 0. Bad input throws InputError.
namespace midline::classic {

/// The cubic smoothing spline, with the knots and the scales of R's smooth.spline. The first of
/// `lambda`, `spar` and `df` that is given sets the smoothness. With none, each column chooses its
/// own by cross-validation.
struct SmoothSpline {
  std::optional<double> df = 5;
  std::optional<double> spar{};
  /// The weight of the penalty, for positions scaled to [0, 1].
  std::optional<double> lambda{};
  /// One for each row, in the order of the rows, or empty.
  std::span<const double> weights{};
  /// Leave-one-out cross-validation in place of the generalised form.
  bool cv = false;
  /// The generalised form charges for `df_offset + penalty * df` degrees of freedom.
  double df_offset = 0;
  double penalty = 1;
  /// A knot at every distinct position, or at this many. Otherwise there are at most about 200.
  bool all_knots = false;
  std::optional<std::size_t> nknots{};
  /// Positions are merged on a grid of this step: by default 1e-6 of their interquartile range.
  std::optional<double> tol{};
};

/// Cleveland's robust local lines, as in R's lowess.
struct Lowess {
  /// The share of the rows in each window.
  double f = 2.0 / 3;
  /// Passes after the first, each of which weighs outliers down.
  int iter = 3;
  /// Values within this of a fitted position are interpolated: by default 1% of the range.
  std::optional<double> delta{};
};

/// Lowess round a loop. A fit with it starts from `start_circle`, never stretches the ends, and
/// corrects the inward bias of smoothing after each projection.
struct PeriodicLowess {
  double f = 0.6;
  int iter = 3;
  std::optional<double> delta{};
};

/// Is given the positions and one column, both in the order of the rows, on the calling thread.
/// Returns a finite value for each row, in ascending order of position. Throw from it to cancel.
using SmootherFunction = std::function<std::vector<double>(std::span<const double> lambda,
                                                           std::span<const double> column)>;

using Smoother = std::variant<SmoothSpline, Lowess, PeriodicLowess, SmootherFunction>;

struct Execution {
  /// 0 uses every core that the process may run on. The result does not depend on it.
  int threads = 0;
  /// Called often, on the calling thread. Throw from it to cancel.
  std::function<void()> poll{};
};

/// Rows on a curve. Everything but `ord` is in the order of the rows.
struct Projection {
  /// Each row's nearest point on the curve: its foot.
  Matrix s{};
  /// The rows from the curve's start to its end. Rows that share a foot keep their order.
  std::vector<std::size_t> ord{};
  /// 0 for the first row of `ord`, then growing by the straight distance from foot to foot.
  std::vector<double> lambda{};
  std::vector<double> dist_ind{};
  /// The sum of `dist_ind`.
  double dist = 0;
};

/// The first principal component (a circle for PeriodicLowess); the vertices of a polyline; or an
/// earlier result for the same rows, of which `s`, `lambda` and `dist` are taken as they are.
using Start = std::variant<std::monostate, Matrix, Projection>;

struct Options {
  Start start{};
  /// The fit has converged when `dist` changes by no more than this share, or is zero to rounding.
  double thresh = 0.001;
  int maxit = 10;
  /// Each end of the polyline is extended by this many times its end segment.
  double stretch = 2;
  Smoother smoother = SmoothSpline{};
  /// Reduce the smoothed curve to this many vertices. 0 keeps one for each row.
  std::size_t approx_points = 0;
  /// Project on the spline itself, continued straight for half its range at each end, and keep its
  /// parameter as lambda. It needs SmoothSpline and no `approx_points`, and ignores `stretch`.
  bool textbook = false;
};

/// All that `predict` needs, as plain numbers that a binding can store and hand back.
struct Model {
  /// 1 for a polyline, 3 for a spline.
  int degree = 1;
  std::vector<double> centre{};
  /// The Bezier control points of the curve last projected on, ends extended, less `centre`.
  Matrix points{};
  /// Ascending places on that curve and the lambda at each, between which lambda is linear. A place
  /// is an arc length on a polyline, and a count of pieces on a spline.
  std::vector<double> places{};
  std::vector<double> lambda{};
};

struct Result : Projection {
  bool converged = false;
  int num_iterations = 0;
  Model model{};
  /// Sentences for the user, each once.
  std::vector<std::string> warnings{};
};

/// One iteration, in the data's units. It lasts only as long as the call that it is passed to.
struct Step {
  /// 0 is the start, which has only a `projection`.
  int iteration = 0;
  /// The positions that were smoothed against, in the order of the rows.
  std::span<const double> previous_lambda{};
  /// The smoothed columns, in ascending order of `previous_lambda`.
  Matrix smoothed{};
  /// The `approx_points` vertices, at even steps of `previous_lambda`. Empty without that option.
  Matrix approximation{};
  Projection projection{};
};

/// Both functions run on the calling thread, for the start and after each iteration. Throw from
/// either to cancel.
struct Observer {
  /// Costs nothing.
  std::function<void(int iteration, double dist)> trace{};
  /// Costs a few copies of the data each time.
  std::function<void(const Step&)> step{};
};

/// Fits a principal curve to the rows of `x`, none of which may have a missing value.
Result principal_curve(MatrixView x, const Options& options = {}, const Observer& observer = {},
                       const Execution& execution = {});

/// Projects the rows of `x` on the polyline with vertices `s`. A row with a NaN gets NaN, comes
/// last in `ord`, and is left out of `dist`.
Projection project_to_curve(MatrixView x, MatrixView s, double stretch = 2,
                            const Execution& execution = {});

/// Projects new rows on a fitted curve. Lambda is on the fit's scale, below 0 before its first row,
/// and no row's depends on another. The fitted rows get their own again. NaN is treated as above.
Projection predict(const Model& model, MatrixView x, const Execution& execution = {});

/// The projection of `x` on an ellipse in its first two columns, whose radii are their mean
/// absolute deviations.
Projection start_circle(MatrixView x, const Execution& execution = {});

struct Smoothed {
  /// A row for each position, in ascending order of position.
  Matrix values{};
  std::vector<std::string> warnings{};
};

/// Smooths each of the `columns` against `lambda`, which may be in any order.
Smoothed smooth(std::span<const double> lambda, MatrixView columns, const Smoother& smoother,
                const Execution& execution = {});

}  // namespace midline::classic
