#include "trends/test.hpp"

#include <algorithm>
#include <utility>

#include "midline/error.hpp"
#include "trends/covariates.hpp"

namespace midline {

struct Test::Plan {
  Plan(const Hypothesis& hypothesis, const TrendOptions& options) : shapes(hypothesis.shapes) {
    if (options.samples.empty()) {
      by_row(hypothesis, options);
    } else {
      by_sample(hypothesis, options);
    }
    for (double& weight : model.weights) weight = rounded(weight);
  }

  // A shuffle moves a light row's value into a heavy row's place, so every tested row adds to the
  // noise in full. Leaving out the lightest lets a weight near 0 act as 0 does.
  void by_row(const Hypothesis& hypothesis, const TrendOptions& options) {
    PlacedRows rows = hypothesis.rows;
    const double lightest = rows.least_telling_weight();
    std::size_t tested = 0;
    for (double& weight : rows.weight) {
      tested += weight < lightest ? 0 : 1;
      weight = weight < lightest ? 0 : weight;
    }
    model.blocks = strata_of(options, rows, hypothesis.compares());
    model.terms = indicators(model.blocks);
    model.weights = std::move(rows.weight);
    limit(tested / (2 * std::max<std::size_t>(hypothesis.membership.cols(), 1)));
  }

  void by_sample(const Hypothesis& hypothesis, const TrendOptions& options) {
    const std::vector<double> sides(hypothesis.classes.of.begin(), hypothesis.classes.of.end());
    Units units = units_of(options, hypothesis.rows,
                           hypothesis.compares() ? sides : hypothesis.rows.position);
    const Classes together{std::vector<std::uint32_t>(hypothesis.rows.size()), 1};
    model = {indicators(units.within ? units.samples : together), std::move(units.weights),
             std::move(units.samples)};
    // A sample that lies at one position gives one value to the trend.
    const bool points = !units.within && !hypothesis.compares();
    limit(points ? model.blocks.count / 2 : hypothesis.rows.size() / 4);
  }

  void limit(std::size_t most) { shapes = std::clamp<std::size_t>(most, 1, shapes); }

  ModelRows model;
  std::size_t shapes;
};

Test::Test(const Hypothesis& hypothesis, const TrendOptions& options, std::size_t rows)
    : Test(hypothesis, options, rows, Plan(hypothesis, options)) {}

Test::Test(const Hypothesis& hypothesis, const TrendOptions& options, std::size_t rows, Plan plan)
    : picker_(hypothesis.rows.index, rows),
      contrasts_(hypothesis, options, plan.shapes, plan.model) {
  if (contrasts_.waves().cols() > 0) {
    if (options.samples.empty()) {
      law_.emplace<RowLaw>(contrasts_, plan.model, hypothesis.rows.order);
    } else {
      law_.emplace<SampleLaw>(contrasts_, plan.model);
    }
  } else if (hypothesis.compares() || !options.covariates.empty() || !options.depth.empty()) {
    const std::string asked = hypothesis.compares() ? "the sides" : "the positions";
    throw InputError(
        Fault{"confounded", "",
              "the covariates" + std::string(hypothesis.compares() ? " and position" : "") +
                  " tell " + asked + " apart by themselves, so nothing is left to test.",
              "Leave out the covariate that does so. Donors or replicates that each lie "
              "on one side belong in samples."});
  }
}

Test::Answer Test::answer(const Rescaled& feature, bool levels_only) const {
  const Design::Sums sums = contrasts_.design().sums(feature.column);
  const std::vector<double> totals = contrasts_.design().totals(sums);
  Answer answer;
  if (contrasts_.levels().cols() > 0) answer.levels = scores_on(contrasts_.levels(), totals);
  scale_by(answer.levels, feature.unit);
  if (levels_only) return answer;
  if (const auto* rows = std::get_if<RowLaw>(&law_))
    answer.outcome = rows->judge(contrasts_, feature.column, sums, totals);
  if (const auto* samples = std::get_if<SampleLaw>(&law_))
    answer.outcome = samples->judge(contrasts_, sums, totals);
  return answer;
}

}  // namespace midline
