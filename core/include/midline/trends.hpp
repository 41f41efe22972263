#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "midline/matrix.hpp"

namespace midline {

inline constexpr std::size_t kMostFeatures = 10'000'000;
inline constexpr double kMostTrendDf = 100;

/// The caller's compressed sparse matrix, read in place. Indices count from 0 and may be in any
/// order. Entries at the same place add up.
struct SparseView {
  using Indices = std::variant<std::span<const std::int32_t>, std::span<const std::int64_t>>;
  using Values = std::variant<std::span<const double>, std::span<const float>,
                              std::span<const std::int32_t>, std::span<const std::int64_t>>;

  std::size_t rows = 0;
  std::size_t cols = 0;
  /// True for CSR and false for CSC. A CSC matrix of genes by cells, such as R's dgCMatrix, is as
  /// it stands the CSR matrix of cells by genes.
  bool by_row = true;
  /// Where each row's (or column's) entries begin, and then where the last one's end.
  Indices offsets;
  Indices indices;
  Values values;
};

/// A row for each position, and a column for each feature.
using Features = std::variant<MatrixView, SparseView>;

struct TrendOptions {
  /// How much each row belongs, as on a lineage. Only their ratios matter, and a row with 0 is
  /// left out. Empty gives all rows the same.
  std::span<const double> weights{};
  /// Flexibility as degrees of freedom: 2 is a straight line. More follows narrower peaks, and
  /// costs the test some power against broad ones. When empty it grows with the rows, up to 12.
  std::optional<double> df{};
  /// The length of a loop, round which positions wrap.
  std::optional<double> period{};
  /// 0 uses every core that the process may run on. The result does not depend on it.
  int threads = 0;
};

/// The positions that trends cover: from the least to the greatest, or from 0 to the period.
struct TrendDomain {
  double from = 0;
  double to = 0;
  bool periodic = false;
};

/// The vectors from `statistic` on have a value for each feature.
struct Trends {
  TrendDomain domain;
  /// A column for each feature, of uniform cubic B-splines over the domain. See `trends_at`.
  Matrix coefficients;
  /// Evenly spaced positions over the domain, and the trends there: a row for each.
  std::vector<double> grid;
  Matrix fitted;
  /// The trace of the smoother. It is less than was asked for if there are too few positions.
  double df = 0;
  /// How many rows have a position and a weight.
  std::size_t rows_used = 0;

  /// The F ratio of the test against a flat trend: about 1 for noise, and 0 for a constant.
  std::vector<double> statistic;
  /// The chance of such a trend if the feature's values were shuffled among the rows.
  std::vector<double> p_value;
  /// Its logarithm, which still ranks the features where `p_value` underflows to 0.
  std::vector<double> log10_p;
  /// Benjamini and Hochberg's false discovery rate, over the features that are not constant.
  std::vector<double> q_value;
  /// The share of the feature's variance that its trend explains, from 0 to 1.
  std::vector<double> effect;
  /// The trend's highest value less its lowest, in the feature's units.
  std::vector<double> amplitude;
  /// The position of the highest value. NaN for a constant feature.
  std::vector<double> peak;
};

/// Smooths every feature against position, and tests it against a flat trend. Rows whose position
/// is NaN are left out. Throws InputError for input that cannot be used; its row and column are
/// those of `features`. `poll` is called often on the calling thread; throw from it to cancel.
Trends trends(std::span<const double> position, const Features& features,
              const TrendOptions& options = {}, const std::function<void()>& poll = {});

/// The trends with these columns of `Trends::coefficients`, with a row for each position. Beyond
/// the ends of an open domain they keep their last value. NaN gives NaN.
Matrix trends_at(const TrendDomain& domain, MatrixView coefficients,
                 std::span<const double> position);

struct EmbedOptions {
  /// The same shape as the positions, or empty. As for trends.
  MatrixView weights{};
  /// The flexibility of the longest lineage: about how many bends it can follow. Grows with the
  /// rows when empty.
  std::optional<double> df{};
  /// The length of a loop. Its vertices end with the first one again.
  std::optional<double> period{};
};

/// Draws curves in another embedding of the same rows, such as UMAP. `position` has one column for
/// a single curve, or one for each lineage, and the result has the vertices of each. They stay
/// within the convex hull of the rows, and coincide where lineages have the same rows. Rows whose
/// position is NaN are left out.
std::vector<Matrix> embed(MatrixView position, MatrixView coordinates,
                          const EmbedOptions& options = {}, const std::function<void()>& poll = {});

}  // namespace midline
