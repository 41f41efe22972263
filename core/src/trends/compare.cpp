#include <cmath>
#include <cstdint>
#include <string>

#include "midline/error.hpp"
#include "midline/trends.hpp"
#include "support/text.hpp"
#include "trends/inquiry.hpp"

namespace midline {
namespace {

void check_sides(const Sides& sides, Where where) {
  const bool grouped = !sides.groups.empty();
  const std::size_t count = grouped ? sides.names.size() : sides.position.cols();
  if (count < 2) {
    throw InputError(Fault{"one_side", "",
                           std::string("there is nothing to compare: all rows are ") +
                               (grouped ? "in one group." : "on one curve."),
                           "Give two or more lineages, or groups along the curve."});
  }
  if (count > kMostCompared)
    throw InputError("at most " + counted(kMostCompared, "side") + " can be compared at once.");
  if (grouped && where != Where::kAll) {
    throw InputError(
        Fault{"option", "where", "chooses a stretch of lineages. Groups are compared throughout."});
  }
}

/// A side that has no rows there has NaN, and is passed over.
void record_levels(Comparison& result, std::size_t feature, std::span<const double> levels) {
  assign(result.levels[feature], levels);
  std::size_t high = 0;
  std::size_t low = 0;
  for (std::size_t k = 0; k < levels.size(); ++k) {
    if (std::isnan(levels[high]) || levels[k] > levels[high]) high = k;
    if (std::isnan(levels[low]) || levels[k] <= levels[low]) low = k;
  }
  result.higher[feature] = static_cast<std::int32_t>(high);
  result.lower[feature] = static_cast<std::int32_t>(low);
  result.effect[feature] = levels[std::min(high, low)] - levels[std::max(high, low)];
}

}  // namespace

Where where_named(const std::string& name) {
  if (name == "all") return Where::kAll;
  if (name == "fork") return Where::kFork;
  if (name == "end") return Where::kEnd;
  throw InputError(
      Fault{"option", "where", R"(must be "all", "fork" or "end", not )" + in_quotes(name) + "."});
}

Comparison compare(const Sides& sides, const Features& features, Where where,
                   const TrendOptions& options, const std::function<void()>& poll) {
  check_sides(sides, where);
  const Inquiry inquiry(sides, features, options, poll);
  const auto ask = [&](const Placing& placing) {
    return comparison_hypothesis(placing, where, options);
  };
  const Hypothesis hypothesis = ask(inquiry.placing());
  const Inquiry::Tests tests = inquiry.tests(hypothesis, ask);

  const std::size_t count = inquiry.count();
  Comparison result{inquiry.blank(hypothesis.rows.size()), Matrix(count, inquiry.placing().sides()),
                    std::vector<std::int32_t>(count, -1), std::vector<std::int32_t>(count, -1),
                    std::vector<double>(count)};
  inquiry.for_each_feature(hypothesis.rows.index, [&](std::size_t j, Column column, Room& room) {
    const Rescaled own = tests.given.picker().pick(column, room);
    if (own.unit == 0) return;
    const bool crossed = inquiry.is_crossed(j);
    const Test::Answer answer = tests.given.answer(own, crossed);
    record_levels(result, j, answer.levels);
    record(result, j, crossed ? inquiry.crossed_outcome(tests, j, column, room) : answer.outcome);
  });
  control_false_discoveries(result, [&](std::size_t j) { return result.higher[j] >= 0; });
  return result;
}

}  // namespace midline
