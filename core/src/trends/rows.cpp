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

std::size_t PlacedRows::end_of_tie(std::size_t from) const {
  std::size_t end = from + 1;
  while (end < size() && position[order[end]] == position[order[from]]) ++end;
  return end;
}

PlacedRows placed_rows(std::span<const double> position, std::span<const double> weights,
                       std::optional<double> period) {
  if (position.size() > limits::kRows)
    throw InputError("there may be at most " + counted(limits::kRows, "row") + ".");
  if (!weights.empty() && weights.size() != position.size()) {
    throw InputError("there are " + counted(weights.size(), "weight") + " for " +
                     counted(position.size(), "position") + ". Give one for each row.");
  }
  if (period && !(*period > 0 && *period <= limits::kMagnitude))
    throw InputError(Fault{"option", "period",
                           "must be the loop's length, above 0, not " + brief(*period) + "."});

  PlacedRows rows;
  for (std::size_t i = 0; i < position.size(); ++i) {
    if (std::isnan(position[i])) continue;
    const double weight = weights.empty() ? 1 : weights[i];
    if (!(weight >= 0 && weight < kInfinity)) {
      throw InputError(
          Fault{"bad_weight", "",
                "the weight is " + brief(weight) + ". Weights must be finite and not negative."},
          i);
    }
    if (weight == 0) continue;
    if (std::abs(position[i]) > limits::kMagnitude) {
      throw InputError(Fault{"bad_position", "", "the position is " + brief(position[i]) + ".",
                             "Make it NaN to leave the row out."},
                       i);
    }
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
