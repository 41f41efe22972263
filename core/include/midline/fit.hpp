#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "midline/curve.hpp"
#include "midline/finding.hpp"
#include "midline/matrix.hpp"
#include "midline/observer.hpp"

namespace midline {

enum class Loss {
  kRobust,   ///< Squared up to the scatter of a row's neighbours, then levelling off.
  kSquared,  ///< Every row pulls, however far away it is.
};

inline std::string name_of(Loss loss) { return loss == Loss::kRobust ? "robust" : "squared"; }

/// A family of automatic starts ("pca", "clusters", "tree", "graph", "perturbed"), or the vertices
/// of a polyline in the data's units.
using Start = std::variant<std::string, Matrix>;

struct FitOptions {
  /// One for each row, or empty. They are relative unless `penalty` is given; 0 is an absent row.
  std::span<const double> weights;
  /// For each row a number that rises along the curve, or NaN; or empty. It sets the route and the
  /// direction, and the curve may then cross or retrace itself.
  std::span<const double> time;
  /// Each row's trip, lap or stroke, numbered from 0, or negative for none; or empty. Times are
  /// compared only within one.
  std::span<const std::int32_t> passes;
  /// Fits on the globe, and measures in metres. Any other columns count as metres too.
  std::optional<LonLat> lonlat;
  /// Whether the curve is a loop. Decided from the data when empty.
  std::optional<bool> closed;
  /// Flexibility as degrees of freedom: 2 is a straight line. Chosen from the data when both this
  /// and `penalty` are empty.
  std::optional<double> df;
  /// The weight of roughness in the criterion, in units of length cubed.
  std::optional<double> penalty;
  Loss loss = Loss::kRobust;
  /// Empty tries every automatic start.
  std::vector<Start> starts;
  /// Rows, from 0. The curve starts at the end nearer to them; a loop starts at them.
  std::vector<std::size_t> root;
  /// Coordinates that the ends must equal, or empty.
  std::vector<double> pin_start;
  std::vector<double> pin_end;
  /// Divide each column by its standard deviation first.
  bool standardize = false;
  Missing missing = Missing::kError;
  /// The most iterations of the final descent.
  int max_iter = 200;
  /// The descent has converged when one more step would lower the criterion by less than this
  /// share.
  double tol = 1e-5;
  std::uint64_t seed = 0;
  /// 0 uses every core that the process may run on. The result does not depend on it.
  int threads = 0;
};

struct Criterion {
  /// The weighted sum of the loss of each row's distance.
  double residual = 0;
  /// The integral of squared curvature over arc length.
  double roughness = 0;
  /// residual + penalty * roughness. A straight line adds nothing, even at an infinite penalty.
  double total = 0;
};

/// Where one start ended up.
struct Candidate {
  std::string name;
  Curve curve;
  double df;
  /// On the rows of the search, under the winner's penalty and loss.
  Criterion criterion;
  /// Penalised negative log-likelihood per row. Lower is better.
  double score;
  bool converged;
  /// It lost the race, and was not tried at other amounts of smoothing.
  bool dropped_early;
};

enum class Stop {
  kConverged,      ///< No step lowers the criterion by more than the tolerance.
  kMaxIterations,  ///< `max_iter` was reached first.
  kStalled,        ///< A step should have lowered the criterion, but none was found that did.
};

struct Fit {
  Curve curve;
  /// The fitted rows on the curve: the same as `curve.project(points)`, with the times if any.
  Projection rows{};
  double df = 0;
  /// Infinite for a straight line.
  double penalty = 0;
  Loss loss = Loss::kRobust;
  Criterion criterion{};
  /// The criterion's total at the start of the final descent, then after each iteration.
  std::vector<double> trace{};
  Stop stop = Stop::kConverged;
  /// One minus the weighted squared distances over the weighted total sum of squares.
  double variance_explained = 0;
  /// The name of the winning start.
  std::string start{};
  /// The winner first, then the others from best to worst.
  std::vector<Candidate> candidates{};
  /// Sentences for the user, such as that a requested df could not be met.
  std::vector<std::string> warnings{};
  /// The doubts, gravest first, and then the notes. `diagnose` looks for more notes.
  std::vector<Finding> findings{};
  Verdict verdict{};

  [[nodiscard]] bool converged() const { return stop == Stop::kConverged; }
};

/// Fits a principal curve to the rows of `points`. Throws InputError for input that cannot be used.
Fit fit(MatrixView points, const FitOptions& options = {}, const Observer& observer = {});

/// The criterion of any curve, under the squared loss.
Criterion criterion(MatrixView points, const Curve& curve, double penalty,
                    std::span<const double> weights = {}, const ProjectOptions& options = {});

}  // namespace midline
