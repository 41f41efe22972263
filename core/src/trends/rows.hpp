#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "midline/trends.hpp"

namespace midline {

/// The rows that have a position and a weight, in their given order.
struct PlacedRows {
  /// Each one's place among all rows.
  std::vector<std::size_t> index;
  /// On a loop, wrapped into the period.
  std::vector<double> position;
  /// The greatest is 1.
  std::vector<double> weight;
  /// These rows, sorted by position.
  std::vector<std::size_t> order;
  TrendDomain domain;

  [[nodiscard]] std::size_t size() const { return index.size(); }
  /// How many rows of equal weight would hold as much information.
  [[nodiscard]] double effective_size() const;
  /// The rows that are lighter than this hold 2% of the weight at most.
  [[nodiscard]] double least_telling_weight() const;
  /// The flexibility that was asked for, or the usual one, as far as the positions allow. Throws
  /// InputError if there are too few for any trend.
  [[nodiscard]] double flexibility(std::optional<double> df) const;
  /// The first place in `order` after `from` that has another position.
  [[nodiscard]] std::size_t end_of_tie(std::size_t from) const;
};

/// Throws InputError for counts or a period that cannot be used. There may be no weights.
void check_positions(std::size_t rows, std::size_t weights, std::optional<double> period);

/// Whether a row has a position and a weight. Throws InputError if either cannot be used.
bool is_placed(double position, double weight, std::size_t row);

/// Checks the arguments. The result may be empty.
PlacedRows placed_rows(std::span<const double> position, std::span<const double> weights,
                       std::optional<double> period);

void check_trend_df(std::optional<double> df);

/// Throws for a value of a feature or a coordinate that is missing or too large.
void check_value(double value, std::size_t row, std::size_t column);

/// How far through the domain a position lies, from 0 to 1: wrapped round a loop, else clamped.
double share_of(const TrendDomain& domain, double position);

}  // namespace midline
