#include "trends/rows.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "midline/error.hpp"
#include "midline/limits.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

double wrapped(double position, double period) {
  const double rest = std::fmod(position, period);
  if (rest >= 0) return rest;
  return rest + period < period ? rest + period : 0;
}

}  // namespace

double PlacedRows::effective_size() const { return square(sum(weight)) / dot(weight, weight); }

double PlacedRows::least_telling_weight() const {
  std::vector<double> rising = weight;
  std::sort(rising.begin(), rising.end());
  double allowance = 0.02 * sum(rising);
  return *std::find_if(rising.begin(), rising.end(),
                       [&](double next) { return (allowance -= next) < 0; });
}

double PlacedRows::flexibility(std::optional<double> df) const {
  if (size() < 3) {
    throw InputError(Fault{"too_few_rows", "",
                           "a trend needs at least 3 rows with a position and a weight, not " +
                               std::to_string(size()) + "."});
  }
  std::size_t distinct = 0;
  for (std::size_t at = 0; at < size(); at = end_of_tie(at)) ++distinct;
  if (distinct < 2)
    throw InputError(
        Fault{"too_few_rows", "", "every row has the same position, so there is no trend."});
  const double rows = effective_size();
  const double usual = std::clamp(std::min(2.2 * std::pow(rows, 0.2), rows / 3), 2.0, 12.0);
  return std::min(df.value_or(usual), real(distinct));
}

std::size_t PlacedRows::end_of_tie(std::size_t from) const {
  std::size_t end = from + 1;
  while (end < size() && position[order[end]] == position[order[from]]) ++end;
  return end;
}

void check_positions(std::size_t rows, std::size_t weights, std::optional<double> period) {
  if (rows > limits::kRows)
    throw InputError("there may be at most " + counted(limits::kRows, "row") + ".");
  if (weights != 0 && weights != rows) {
    throw InputError("there are " + counted(weights, "weight") + " for " +
                     counted(rows, "position") + ". Give one for each row.");
  }
  if (period && !(*period > 0 && *period <= limits::kMagnitude))
    throw InputError(Fault{"option", "period",
                           "must be the loop's length, above 0, not " + brief(*period) + "."});
}

bool is_placed(double position, double weight, std::size_t row) {
  if (std::isnan(position)) return false;
  if (!(weight >= 0 && weight < kInfinity)) {
    throw InputError(
        Fault{"bad_weight", "",
              "the weight is " + brief(weight) + ". Weights must be finite and not negative."},
        row);
  }
  if (weight > 0 && std::abs(position) > limits::kMagnitude) {
    throw InputError(Fault{"bad_position", "", "the position is " + brief(position) + ".",
                           "Make it NaN to leave the row out."},
                     row);
  }
  return weight > 0;
}

PlacedRows placed_rows(std::span<const double> position, std::span<const double> weights,
                       std::optional<double> period) {
  check_positions(position.size(), weights.size(), period);
  PlacedRows rows;
  for (std::size_t i = 0; i < position.size(); ++i) {
    const double weight = weights.empty() ? 1 : weights[i];
    if (!is_placed(position[i], weight, i)) continue;
    rows.index.push_back(i);
    rows.position.push_back(period ? wrapped(position[i], *period) : position[i]);
    rows.weight.push_back(weight);
  }
  if (rows.size() == 0) return rows;

  const double heaviest = rows.weight[index_of_max(rows.weight)];
  for (double& weight : rows.weight) weight /= heaviest;
  rows.order = sorted_order(rows.position);
  rows.domain = period ? TrendDomain{0, *period, true}
                       : TrendDomain{rows.position[rows.order.front()],
                                     rows.position[rows.order.back()], false};
  return rows;
}

void check_trend_df(std::optional<double> df) {
  if (df && !(*df >= 2 && *df <= kMostTrendDf))
    throw InputError(Fault{
        "option", "df", "must be from 2 to " + brief(kMostTrendDf) + ", not " + brief(*df) + "."});
}

void check_value(double value, std::size_t row, std::size_t column) {
  if (std::abs(value) <= limits::kMagnitude) return;
  const std::string fault = std::isnan(value)   ? "the value is missing"
                            : std::isinf(value) ? "the value is infinite"
                                                : "the value is past " + brief(limits::kMagnitude);
  throw InputError(
      Fault{"bad_feature", "", fault + ".", "Correct it, or leave out its column or its row."}, row,
      column);
}

double share_of(const TrendDomain& domain, double position) {
  const double length = domain.to - domain.from;
  if (domain.periodic) return wrapped(position - domain.from, length) / length;
  return std::clamp((position - domain.from) / length, 0.0, 1.0);
}

}  // namespace midline
