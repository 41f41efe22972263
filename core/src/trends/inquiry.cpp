#include "trends/inquiry.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <string>
#include <utility>

#include "midline/error.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"
#include "trends/covariates.hpp"
#include "trends/cross_fit.hpp"

namespace midline {
namespace {

constexpr std::size_t kValuesForFolds = 10'000'000;
/// With fewer, a part is too unlike the whole to stand in for it.
constexpr std::size_t kFewestCrossed = 20;

void check_columns(std::span<const std::size_t> columns, std::size_t count,
                   const std::string& option) {
  if (std::ranges::adjacent_find(columns, std::ranges::greater_equal()) != columns.end() ||
      (!columns.empty() && columns.back() >= count))
    throw InputError(Fault{"option", option, "must list features once each, in rising order."});
}

std::vector<std::size_t> tested_columns(const Features& features, std::size_t positions,
                                        const TrendOptions& options) {
  const auto [rows, cols] = shape_of(features);
  if (rows != positions) {
    throw InputError("the features have " + counted(rows, "row") + " for " +
                     counted(positions, "position") +
                     (cols == positions ? ". Transpose them." : ". Give a row for each."));
  }
  if (cols == 0) throw InputError("there are no features. Give at least one column.");
  if (cols > kMostFeatures)
    throw InputError("there may be at most " + counted(kMostFeatures, "feature") + ".");
  if (options.fitted_to) check_columns(*options.fitted_to, cols, "fitted_to");
  check_columns(options.tested, cols, "tested");
  if (!options.tested.empty()) return options.tested;
  std::vector<std::size_t> all(cols);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

}  // namespace

Inquiry::Inquiry(const Sides& sides, const Features& features, const TrendOptions& options,
                 const std::function<void()>& poll)
    : features_(features),
      options_(options),
      workers_(options.threads, poll),
      columns_(tested_columns(features, sides.position.rows(), options)),
      fold_(columns_.size()) {
  check_trend_df(options.df);
  const Placing whole = placing_of(sides, options);
  placings_.push_back(by_group(whole, sides));
  rows_ = placing().used();
  check_covariates(options, rows_, sides.position.rows());
  if (options.fitted_to && !rows_.empty()) cross_fit(whole, sides);
}

void Inquiry::cross_fit(const Placing& whole, const Sides& sides) {
  const std::span<const std::size_t> fitted = options_.fitted_to.value();
  const auto is_fitted = [&](std::size_t j) { return std::ranges::binary_search(fitted, j); };
  ranks_only_ = std::ranges::any_of(columns_, is_fitted);
  if (!ranks_only_ || fitted.size() < kFewestCrossed) return;
  ranks_only_ = false;

  // Halves would serve, but the more features place the rows, the better they do it. That matters
  // on small data, where more folds also cost little.
  const std::size_t folds =
      std::clamp<std::size_t>(kValuesForFolds / (rows_.size() * fitted.size()), 2, 8);
  for (std::size_t fold = 0; fold < folds; ++fold) {
    std::vector<std::size_t> others;
    for (std::size_t k = 0; k < fitted.size(); ++k) {
      if (k % folds != fold) {
        others.push_back(fitted[k]);
      } else if (const auto at = std::ranges::lower_bound(columns_, fitted[k]);
                 at != columns_.end() && *at == fitted[k]) {
        fold_[static_cast<std::size_t>(at - columns_.begin())] =
            static_cast<std::uint8_t>(fold + 1);
      }
    }
    placings_.push_back(by_group(placed_by(whole, features_, others, options_, workers_), sides));
  }
}

Inquiry::Tests Inquiry::tests(const Hypothesis& given,
                              const std::function<Hypothesis(const Placing&)>& ask) const {
  const std::size_t rows = placing().position.cols();
  Tests tests{Test(given, options_, rows), {}};
  for (std::size_t k = 1; k < placings_.size(); ++k) {
    try {
      tests.crossed.emplace_back(std::in_place, ask(placings_[k]), options_, rows);
    } catch (const InputError&) {  // the other features do not show this side
      tests.crossed.emplace_back();
    }
  }
  return tests;
}

void Inquiry::for_each_feature(std::span<const std::size_t> rows,
                               const ColumnVisitor& visit) const {
  for_each_column(features_, placings_.size() > 1 ? rows_ : rows, columns_, workers_, visit);
}

Significance Inquiry::crossed_outcome(const Tests& tests, std::size_t feature, Column column,
                                      Room& room) const {
  const std::optional<Test>& test = tests.crossed[fold_[feature] - 1U];
  if (!test) return {};
  const Rescaled own = test->picker().pick(column, room);
  return own.unit > 0 ? test->answer(own).outcome : Significance{};
}

Evidence Inquiry::blank(std::size_t rows_used) const {
  const std::vector<double> zeros(count());
  const std::vector<double> ones(count(), 1);
  const auto crossed = count() - static_cast<std::size_t>(std::ranges::count(fold_, 0));
  return {zeros, ones, zeros, ones, rows_used, crossed, ranks_only_};
}

void record(Evidence& evidence, std::size_t feature, Significance outcome) {
  evidence.statistic[feature] = outcome.statistic;
  evidence.p_value[feature] = std::exp(outcome.log_p);
  evidence.log10_p[feature] = outcome.log_p / std::numbers::ln10;
}

void control_false_discoveries(Evidence& evidence, const std::function<bool(std::size_t)>& varies) {
  std::vector<std::size_t> tested;
  for (std::size_t j = 0; j < evidence.p_value.size(); ++j) {
    if (varies(j)) tested.push_back(j);
  }
  const std::vector<std::size_t> order = sorted_order(select(evidence.p_value, tested));
  double least = 1;
  for (std::size_t rank = order.size(); rank > 0; --rank) {
    const std::size_t j = tested[order[rank - 1]];
    least = std::min(least, evidence.p_value[j] * (real(order.size()) / real(rank)));
    evidence.q_value[j] = least;
  }
}

}  // namespace midline
