#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "midline/matrix.hpp"

namespace midline {

inline constexpr std::size_t kMostFeatures = 10'000'000;
inline constexpr double kMostTrendDf = 100;
/// The numeric covariates, the labels of the others, and the samples, all together.
inline constexpr std::size_t kMostCovariates = 1'000;
inline constexpr std::size_t kMostCompared = 50;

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

/// Something else that features may follow. It has a number for each row, whose effect is linear,
/// or else a label, counted from 0.
struct Covariate {
  /// For messages.
  std::string name;
  std::span<const double> numbers{};
  std::span<const std::int32_t> labels{};
};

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
  std::vector<Covariate> covariates{};
  /// Each row's sequencing depth, or empty. Features may follow it in any smooth way.
  std::span<const double> depth{};
  /// Each row's donor or replicate, from 0, or empty. These are then the units of evidence.
  std::span<const std::int32_t> samples{};
  /// The features from which the positions were computed, which may be none. Each fold of them is
  /// tested along the positions that the others give. Without it they are unknown.
  std::optional<std::vector<std::size_t>> fitted_to{};
  /// The features that get results, in rising order. Empty for all.
  std::vector<std::size_t> tested{};
};

/// Rows on several lineages, or in several groups along one curve. Each of those is a side.
struct Sides {
  /// A column for each lineage, with NaN for a row that is not on it.
  MatrixView position;
  /// The same shape, or empty. They multiply those of the options.
  MatrixView weights{};
  /// For a single column of positions: each row's group from 0, or negative for none. Or empty.
  std::span<const std::int32_t> groups{};
  /// What messages call each side, such as "lineage to Ery". Groups need them.
  std::vector<std::string> names{};
};

/// The test of each feature.
struct Evidence {
  /// The F ratio of the slow shapes that are looked for: about 1 for noise, and 0 for a constant.
  std::vector<double> statistic;
  std::vector<double> p_value;
  /// Its logarithm, which still ranks the features where `p_value` underflows to 0.
  std::vector<double> log10_p;
  /// Benjamini and Hochberg's false discovery rate, over the features that are not constant.
  std::vector<double> q_value;
  /// How many rows have a position and a weight, and took part.
  std::size_t rows_used = 0;
  /// How many features were tested along positions that they had no part in making.
  std::size_t cross_fitted = 0;
  /// Features may have made the positions, and nothing could be done about it. The p-values of any
  /// that did are too small, and serve only to rank them.
  bool ranks_only = true;
};

/// The positions that trends cover: from the least to the greatest, or from 0 to the period.
struct TrendDomain {
  double from = 0;
  double to = 0;
  bool periodic = false;
};

/// Each feature's trend, at the mean of the covariates, and its test against a flat one.
struct Trends : Evidence {
  TrendDomain domain;
  /// A column for each feature, of uniform cubic B-splines over the domain. See `trends_at`.
  Matrix coefficients;
  /// Evenly spaced positions over the domain, and the trends and their errors there: a row for
  /// each.
  std::vector<double> grid;
  Matrix fitted;
  Matrix standard_error;
  /// The degrees of freedom of those errors. See `band_factor`.
  double error_df = 0;
  /// The trace of the smoother. It is less than was asked for if there are too few positions.
  double df = 0;

  /// Of the variance that the covariates leave, the share that the trend explains.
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

/// The same for each side, from one reading of the features.
std::vector<Trends> trends(const Sides& sides, const Features& features,
                           const TrendOptions& options = {},
                           const std::function<void()>& poll = {});

/// How many standard errors lie between a trend and either edge of its band.
double band_factor(double level, double error_df);

/// Which stretch of lineages is compared.
enum class Where {
  kAll,   ///< Wherever two of them run apart, at equal positions.
  kFork,  ///< The first third of that.
  kEnd,   ///< Their tips, however far along those lie.
};

/// From "all", "fork" or "end".
Where where_named(const std::string& name);

struct Comparison : Evidence {
  /// A row for each feature and a column for each side: how far it lies above the mean of the
  /// sides, at equal positions and covariates, in the feature's units.
  Matrix levels;
  /// The sides with the highest and the lowest level. -1 for a constant feature.
  std::vector<std::int32_t> higher;
  std::vector<std::int32_t> lower;
  /// The level of the earlier of those two sides, less that of the later.
  std::vector<double> effect;
};

/// Tests every feature against one trend that all sides share. It throws and polls as `trends`.
Comparison compare(const Sides& sides, const Features& features, Where where = Where::kAll,
                   const TrendOptions& options = {}, const std::function<void()>& poll = {});

/// Numbers that rise with the sequencing depth of each row, from its counts, whether they are raw,
/// normalised, logged or scaled. Empty if these do not look like counts, or are too few to tell.
std::vector<double> depth_of(const Features& features, int threads = 0);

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
