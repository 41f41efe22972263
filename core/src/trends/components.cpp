#include "trends/components.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "data/eigen.hpp"
#include "support/numeric.hpp"
#include "support/random.hpp"
#include "trends/design.hpp"
#include "trends/reading.hpp"

namespace midline {
namespace {

constexpr std::size_t kWidth = 32;
constexpr int kRounds = 5;
constexpr std::size_t kMostColumns = 2'000;
/// The axes are found on so many rows at most.
constexpr std::size_t kMostRows = 16'384;
/// As Seurat and scanpy do, so that no component is one value of one rare gene.
constexpr double kMostDeviations = 10;

using Scores = std::vector<std::array<float, kWidth>>;

/// A column in units of its spread, from its least value, which is often that of most rows.
struct Scaled {
  std::vector<Term> entries;  // each one's `column` is its row
  double mean = 0;
};

double variance_of(Column column, double rows) {
  double total = 0;
  for (const Entry& entry : column) total += entry.value;
  const double mean = total / rows;
  double squares = (rows - real(column.size())) * square(mean);
  for (const Entry& entry : column) squares += square(entry.value - mean);
  return squares / rows;
}

Scaled scaled(Column column, std::size_t rows) {
  const double spread = std::sqrt(variance_of(column, real(rows)));
  const double least = column.size() < rows ? 0 : std::ranges::min(column, {}, &Entry::value).value;
  Scaled result;
  for (const auto [row, value] : column) {
    if (value == least) continue;
    const double own = std::clamp((value - least) / spread, -2 * kMostDeviations, kMostDeviations);
    result.entries.push_back({row, static_cast<float>(own)});
    result.mean += own / real(rows);
  }
  return result;
}

/// The most variable ones, if there are too many.
std::vector<std::size_t> chosen(const Features& features, std::span<const std::size_t> rows,
                                std::span<const std::size_t> columns, const Workers& workers) {
  if (columns.size() <= kMostColumns) return {columns.begin(), columns.end()};
  std::vector<double> keys(columns.size());
  for_each_column(features, rows, columns, workers, [&](std::size_t j, Column column, Room&) {
    keys[j] = -variance_of(column, real(rows.size()));
  });
  std::vector<std::size_t> best = sorted_order(keys);
  best.resize(kMostColumns);
  for (std::size_t& place : best) place = columns[place];
  std::sort(best.begin(), best.end());
  return best;
}

std::vector<Scaled> read_scaled(const Features& features, std::span<const std::size_t> rows,
                                std::span<const std::size_t> columns, const Workers& workers) {
  const RowPicker picker(rows, shape_of(features).rows);
  std::vector<Scaled> result(columns.size());
  for_each_column(features, rows, columns, workers, [&](std::size_t j, Column column, Room& room) {
    if (const Rescaled own = picker.pick(column, room); own.unit > 0)
      result[j] = scaled(own.column, rows.size());
  });
  return result;
}

/// The centred columns times `axes`, which has a row for each.
Scores scores_of(std::span<const Scaled> columns, const Matrix& axes, std::size_t rows,
                 const Workers& workers) {
  constexpr std::size_t kRowsAtOnce = 1'024;
  std::vector<double> centre(kWidth);
  for (std::size_t j = 0; j < columns.size(); ++j) add_scaled(centre, -columns[j].mean, axes[j]);
  std::array<float, kWidth> start{};
  std::ranges::transform(centre, start.begin(), [](double x) { return static_cast<float>(x); });
  Scores scores(rows, start);
  workers.run((rows + kRowsAtOnce - 1) / kRowsAtOnce, [&](std::size_t part) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      std::array<float, kWidth> axis{};
      std::ranges::transform(axes[j], axis.begin(), [](double x) { return static_cast<float>(x); });
      const std::vector<Term>& entries = columns[j].entries;
      for (auto at = std::ranges::lower_bound(entries, part * kRowsAtOnce, {}, &Term::column);
           at != entries.end() && at->column < (part + 1) * kRowsAtOnce; ++at) {
        const float value = at->value;
        std::array<float, kWidth>& out = scores[at->column];
        for (std::size_t k = 0; k < kWidth; ++k) out[k] += value * axis[k];
      }
    }
  });
  return scores;
}

/// The columns' products with `scores`, which are centred.
Matrix pulls_of(std::span<const Scaled> columns, const Scores& scores, const Workers& workers) {
  Matrix pulls(columns.size(), kWidth);
  workers.run(columns.size(), [&](std::size_t j) {
    std::array<float, kWidth> total{};
    for (const auto [row, value] : columns[j].entries) {
      for (std::size_t k = 0; k < kWidth; ++k) total[k] += value * scores[row][k];
    }
    std::ranges::copy(total, pulls[j].begin());
  });
  return pulls;
}

void orthonormalise(Matrix& axes) {
  const GramFactor factor(cross_product(axes, axes));
  for (std::size_t j = 0; j < axes.rows(); ++j) factor.forward(axes[j]);
}

}  // namespace

// By subspace iteration. Of p columns of noise in n rows, no component has a variance much above
// (1 + sqrt(p / n))^2, the edge of Marchenko and Pastur's law.
Matrix clear_components(const Features& features, std::span<const std::size_t> rows,
                        std::span<const std::size_t> columns, const Workers& workers) {
  const std::vector<std::size_t> used = chosen(features, rows, columns, workers);
  const std::vector<Scaled> all = read_scaled(features, rows, used, workers);
  const std::size_t step = (rows.size() + kMostRows - 1) / kMostRows;
  const std::size_t count = (rows.size() + step - 1) / step;
  std::vector<Scaled> thinned(step > 1 ? all.size() : 0);
  for (std::size_t j = 0; j < thinned.size(); ++j) {
    for (const auto [row, value] : all[j].entries) {
      if (row % step != 0) continue;
      thinned[j].entries.push_back({static_cast<std::uint32_t>(row / step), value});
      thinned[j].mean += static_cast<double>(value) / real(count);
    }
  }
  const std::span<const Scaled> some = step > 1 ? thinned : all;

  Random random(0, 0);
  Matrix axes;
  Matrix pulls(used.size(), kWidth);
  for (double& value : pulls.values()) value = random.uniform() - 0.5;
  for (int round = 0; round < kRounds; ++round) {
    axes = pulls;
    orthonormalise(axes);
    pulls = pulls_of(some, scores_of(some, axes, count, workers), workers);
  }
  Matrix within = cross_product(axes, pulls);
  add_scaled(within.values(), 1, transposed(within).values());
  const Eigen eigen = symmetric_eigen(within);
  const double edge = 2 * square(std::sqrt(real(count)) + std::sqrt(real(used.size())));
  std::size_t clear = 1;
  while (clear < kWidth && eigen.values[clear] > edge) ++clear;

  const Scores scores =
      scores_of(all, product(axes, transposed(eigen.vectors)), rows.size(), workers);
  Matrix result(rows.size(), clear);
  for (std::size_t i = 0; i < rows.size(); ++i)
    std::copy_n(scores[i].begin(), clear, result[i].begin());
  return result;
}

}  // namespace midline
