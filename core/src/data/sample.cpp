#include "data/sample.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "midline/error.hpp"
#include "midline/limits.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

/// Up to a `share` of the values are slips, such as 9999 for "unknown", if they lie this many
/// standard `deviations` of the others away. Of a million log-normal values, the largest is about
/// 50 away and adds 0.1% to the deviation.
struct Wild {
  double share;
  double deviations;
};
constexpr std::array kWild = {Wild{0.01, 12}, Wild{0.1, 100}};
/// Wild values are left out only where they would widen the column by this factor.
constexpr double kHarmfulWidening = 1.5;

/// A column's standard deviation, unless a few wild values make it. They would squeeze all the
/// other rows into a sliver.
double without_wild_values(double deviation, const Survey& survey, std::size_t column) {
  const Matrix& points = survey.points;
  std::vector<double> values;
  std::vector<double> weights;
  for (std::size_t i = 0; i < points.rows(); ++i) {
    if (std::isnan(points[i][column])) continue;
    values.push_back(points[i][column]);
    weights.push_back(survey.stands_for(i, survey.threshold));
  }
  constexpr std::size_t kFewestValues = 10;
  if (values.size() < kFewestValues) return deviation;
  std::vector<double> scratch = values;
  const double middle = quantile(scratch, 0.5);
  for (std::size_t i = 0; i < values.size(); ++i) scratch[i] = std::abs(values[i] - middle);
  const auto deviation_within = [&](double reach) {
    Spread spread;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::abs(values[i] - middle) <= reach) spread.merge({weights[i], values[i], 0});
    }
    return std::sqrt(spread.squares / spread.weight);
  };
  for (const Wild& wild : kWild) {
    const double bulk = quantile(scratch, 1 - std::max(wild.share, 1.5 / real(values.size())));
    const double tame = deviation_within(std::max(bulk, wild.deviations * deviation_within(bulk)));
    if (tame >= 1 / limits::kMagnitude && kHarmfulWidening * tame < deviation) return tame;
  }
  return deviation;
}

}  // namespace

Sample Sample::subset(std::span<const std::size_t> kept) const {
  Sample result{select_rows(points, kept), select(weights, kept), select(copies, kept), {}};
  for (const std::size_t i : kept) result.source.push_back(source[i]);
  return result;
}

Frame choose_frame(const Survey& survey, bool standardize) {
  if (survey.draws.size() < 2) {
    throw InputError("two distinct rows are needed to fit a curve, but the data has " +
                     std::to_string(survey.draws.size()) +
                     " (not counting rows of weight 0 and dropped rows).");
  }
  constexpr std::size_t kEnough = 255;
  Frame frame = Frame::identity(survey.columns.size());
  double widest = 0;
  std::vector<double> values;
  for (std::size_t j = 0; j < survey.columns.size(); ++j) {
    const Spread& column = survey.columns[j];
    if (column.weight == 0) throw InputError("the column has no values. Leave it out.", {}, j);
    if (column.weight < 1 / limits::kMagnitude)
      throw InputError("the weights are too small. Rescale them.");
    values.clear();
    for (std::size_t i = 0; i < survey.points.rows() && values.size() < kEnough; ++i) {
      if (!std::isnan(survey.points[i][j])) values.push_back(survey.points[i][j]);
    }
    frame.centre[j] = values.empty() ? column.mean : quantile(values, 0.5);
    const double deviation = std::sqrt(column.squares / column.weight);
    widest = std::max(widest, deviation);
    if (standardize && deviation >= 1 / limits::kMagnitude)
      frame.scale[j] = without_wild_values(deviation, survey, j);
  }
  if (widest < 1 / limits::kMagnitude) {
    throw InputError("the magnitude of the data's spread is below the limit of " +
                     brief(1 / limits::kMagnitude) +
                     ". Two distinct rows are needed; if there are, rescale the data.");
  }
  return frame;
}

Sample take_sample(const Survey& survey, std::size_t count, const Frame& frame) {
  const double threshold = count < survey.draws.size() ? survey.draws[count].key : survey.threshold;
  count = std::min(count, survey.draws.size());
  const std::size_t d = survey.points.cols();
  std::vector<double> radius(count);
  for (std::size_t i = 0; i < count; ++i) {
    radius[i] = sum_of(d, [&](std::size_t j) {
      const double offset = (survey.points[i][j] - survey.columns[j].mean) / frame.scale[j];
      return std::isnan(offset) ? 0 : offset * offset;
    });
  }
  const std::vector<std::size_t> order = sorted_order(radius);
  Sample sample{select_rows(survey.points, order), {}, {}, {}};
  frame.enter(sample.points.values());
  for (const std::size_t i : order) {
    sample.weights.push_back(survey.stands_for(i, threshold));
    sample.copies.push_back(survey.draws[i].copies);
    sample.source.push_back(survey.draws[i].row);
  }
  return sample;
}

std::vector<double> tempered(std::span<const double> weights) {
  const double share = std::max(0.04, 3 / real(weights.size()));
  std::vector<double> result(weights.begin(), weights.end());
  if (weights[index_of_max(weights)] <= share * sum(weights)) return result;

  // From the lightest row up, find the first at which the cap falls below the row's own weight.
  std::vector<double> rising = result;
  std::sort(rising.begin(), rising.end());
  double lighter = 0;
  double cap = kInfinity;
  for (std::size_t i = 0; i < rising.size() && cap == kInfinity; lighter += rising[i++]) {
    const double room = 1 - share * real(rising.size() - i);
    if (room > 0 && rising[i] * room > share * lighter) cap = share * lighter / room;
  }
  for (double& weight : result) weight = std::min(weight, cap);
  return result;
}

}  // namespace midline
