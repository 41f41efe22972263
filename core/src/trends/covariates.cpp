#include "trends/covariates.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "midline/error.hpp"
#include "midline/limits.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"
#include "trends/design.hpp"

namespace midline {
namespace {

/// A stratum's variance is then known to a quarter.
constexpr std::size_t kLeastStratum = 30;
constexpr std::size_t kMostHalvings = 6;
/// A sample of this many rows has half the say of a large one, as is best when samples account for
/// a twentieth of the variance.
constexpr double kHalfSay = 20;

std::vector<double> values_at(const Covariate& covariate, std::span<const std::size_t> at) {
  if (covariate.labels.empty()) return select(covariate.numbers, at);
  std::vector<double> values(at.size());
  for (std::size_t i = 0; i < at.size(); ++i) values[i] = covariate.labels[at[i]];
  return values;
}

/// Batches are often numbered. A level for each of a few numbers holds any slope too, and costs
/// little.
bool are_codes(std::span<const double> values, std::size_t distinct) {
  constexpr std::size_t kMostCodes = 20;
  return distinct <= std::min(kMostCodes, values.size() / 10) &&
         std::ranges::all_of(values, [](double value) { return value == std::round(value); });
}

/// Returns how many columns it takes.
std::size_t check(const Covariate& covariate, const std::string& what,
                  std::span<const std::size_t> used, std::size_t rows) {
  const bool labelled = !covariate.labels.empty();
  if (const std::size_t size = labelled ? covariate.labels.size() : covariate.numbers.size();
      size != rows) {
    throw InputError(what + " has " + counted(size, "value") + " for " + counted(rows, "row") +
                     ". Give one for each.");
  }
  const std::vector<double> values = values_at(covariate, used);
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (labelled ? values[i] >= 0 : std::abs(values[i]) <= limits::kMagnitude) continue;
    const bool missing = labelled || std::isnan(values[i]);
    throw InputError(Fault{"bad_covariate", "",
                           what + (missing ? " is missing." : " is " + brief(values[i]) + "."),
                           "Fill it in, or leave out the row."},
                     used[i]);
  }
  return labelled ? classes_of(values).count : 1;
}

std::vector<double> log_depths(const TrendOptions& options, std::span<const std::size_t> at,
                               double floor) {
  std::vector<double> values = select(options.depth, at);
  for (double& value : values) value = std::log(std::max(value, floor));
  return values;
}

/// At the key's median, or as near to it as ties allow. Empty if either part would be too small.
std::vector<std::size_t> split_off(std::vector<std::size_t>& rows, std::span<const double> key) {
  if (rows.size() < 2 * kLeastStratum) return {};
  std::vector<double> values = select(key, rows);
  const auto half = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), half, values.end());
  const double middle = *half;
  const auto below = std::ranges::count_if(values, [&](double v) { return v < middle; });
  const auto above = std::ranges::count_if(values, [&](double v) { return v > middle; });
  if (static_cast<std::size_t>(std::max(below, above)) < kLeastStratum) return {};
  const auto rest = std::stable_partition(rows.begin(), rows.end(), [&](std::size_t i) {
    return below >= above ? key[i] < middle : key[i] <= middle;
  });
  std::vector<std::size_t> other(rest, rows.end());
  rows.erase(rest, rows.end());
  return other;
}

}  // namespace

void check_covariates(const TrendOptions& options, std::span<const std::size_t> used,
                      std::size_t rows) {
  std::size_t columns = 0;
  for (const Covariate& covariate : options.covariates)
    columns += check(covariate, "the covariate " + in_quotes(covariate.name), used, rows);
  if (!options.samples.empty())
    columns += check({"", {}, options.samples}, "the sample", used, rows);
  if (columns > kMostCovariates) {
    throw InputError("the covariates and samples have " + counted(columns, "label") +
                     " and columns in all, and may have " + std::to_string(kMostCovariates) +
                     ". Look for numbers that were read as text, or a label for each row.");
  }
  if (options.depth.empty()) return;
  check({"", options.depth}, "the depth", used, rows);
  for (const std::size_t row : used) {
    if (options.depth[row] >= 0) continue;
    throw InputError(Fault{"bad_covariate", "", "the depth is " + brief(options.depth[row]) + ".",
                           "Give total counts or size factors, not their logarithms."},
                     row);
  }
}

Regressors covariate_terms(const TrendOptions& options, const PlacedRows& rows,
                           std::span<const std::size_t> at) {
  Regressors terms;
  for (const Covariate& covariate : options.covariates) {
    const std::vector<double> values = values_at(covariate, at);
    const Classes classes = classes_of(values);
    const bool labels = !covariate.labels.empty() || are_codes(values, classes.count);
    terms.append(labels ? indicators(classes) : straight_line(values));
  }
  if (options.depth.empty()) return terms;

  double floor = kInfinity;
  for (const std::size_t row : rows.index)
    floor = options.depth[row] > 0 ? std::min(floor, options.depth[row] / 2) : floor;
  if (floor == kInfinity) return terms;
  // What a linear spline misses falls as the square of its spans, and noise as the root of the
  // rows.
  const double size = rows.effective_size();
  const auto knots = static_cast<std::size_t>(
      std::clamp(std::min(1.5 * std::pow(size, 0.25), size / 10), 2.0, 30.0));
  terms.append(
      broken_line(log_depths(options, at, floor), log_depths(options, rows.index, floor), knots));
  return terms;
}

Classes strata_of(const TrendOptions& options, const PlacedRows& rows, bool by_position) {
  std::vector<std::vector<double>> keys;
  if (!options.depth.empty()) keys.push_back(select(options.depth, rows.index));
  for (const Covariate& covariate : options.covariates)
    keys.push_back(values_at(covariate, rows.index));

  std::vector<std::vector<std::size_t>> strata(1);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows.weight[i] > 0) strata[0].push_back(i);
  }
  for (std::size_t round = 0; round < kMostHalvings; ++round) {
    // The keys take turns, and position has every other one.
    const bool position_first = by_position && round % 2 == 1;
    const std::size_t turn = by_position ? round / 2 : round;
    for (std::size_t s = 0, count = strata.size(); s < count; ++s) {
      std::vector<std::size_t> other;
      if (position_first) other = split_off(strata[s], rows.position);
      for (std::size_t k = 0; k < keys.size() && other.empty(); ++k)
        other = split_off(strata[s], keys[(turn + k) % keys.size()]);
      if (by_position && other.empty()) other = split_off(strata[s], rows.position);
      if (!other.empty()) strata.push_back(std::move(other));
    }
  }
  Classes classes{std::vector<std::uint32_t>(rows.size()), strata.size()};
  for (std::uint32_t s = 0; s < strata.size(); ++s) {
    for (const std::size_t i : strata[s]) classes.of[i] = s;
  }
  return classes;
}

Units units_of(const TrendOptions& options, const PlacedRows& rows,
               std::span<const double> varying) {
  Units units{classes_of(values_at({"", {}, options.samples}, rows.index)), rows.weight};
  std::size_t holding = 0;
  for (const std::vector<std::size_t>& members : members_of(units.samples)) {
    const double size = sum(select(rows.weight, members));
    for (const std::size_t i : members) units.weights[i] /= size + kHalfSay;
    const auto differs = [&](std::size_t i) { return varying[i] != varying[members.front()]; };
    holding += std::ranges::any_of(members, differs) ? 1 : 0;
  }
  scale_by(units.weights, 1 / units.weights[index_of_max(units.weights)]);
  units.within = holding >= 2 && 2 * holding >= units.samples.count;
  return units;
}

}  // namespace midline
