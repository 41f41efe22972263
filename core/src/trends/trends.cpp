#include "midline/trends.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "midline/error.hpp"
#include "support/numeric.hpp"
#include "trends/inquiry.hpp"
#include "trends/rows.hpp"
#include "trends/trend_model.hpp"

namespace midline {
namespace {

/// The trends and tests of one lineage or group.
class Side {
 public:
  Side(const Inquiry& inquiry, std::size_t side, const TrendOptions& options)
      : Side(inquiry, options, [&](const Placing& placing) {
          PlacedRows rows =
              placed_rows(placing.position[side], placing.weights[side], options.period);
          const double df = rows.flexibility(options.df);
          return trend_hypothesis(std::move(rows), df);
        }) {}

  /// Features may be added on several threads at once.
  void add(const Inquiry& inquiry, std::size_t j, Column column, Room& room) {
    const Rescaled own = tests_.given.picker().pick(column, room);
    for (std::size_t k = 0; k < model_.coefficients(); ++k) result_.coefficients[k][j] = own.origin;
    if (own.unit == 0) return;

    const Trend trend = model_.smooth(own.column);
    for (std::size_t k = 0; k < model_.coefficients(); ++k)
      result_.coefficients[k][j] += own.unit * trend.coefficients[k];
    for (std::size_t g = 0; g <= kGridSteps; ++g)
      result_.standard_error[g][j] = own.unit * trend.errors[g];
    result_.effect[j] = trend.explained;
    result_.amplitude[j] = own.unit * trend.amplitude;
    result_.peak[j] = std::lerp(result_.domain.from, result_.domain.to, trend.peak);
    record(result_, j,
           inquiry.is_crossed(j) ? inquiry.crossed_outcome(tests_, j, column, room)
                                 : tests_.given.answer(own).outcome);
  }

  Trends finish() && {
    control_false_discoveries(result_, [&](std::size_t j) { return !std::isnan(result_.peak[j]); });
    result_.fitted = trends_at(result_.domain, result_.coefficients, result_.grid);
    return std::move(result_);
  }

 private:
  using Ask = std::function<Hypothesis(const Placing&)>;

  Side(const Inquiry& inquiry, const TrendOptions& options, const Ask& ask)
      : Side(inquiry, options, ask, ask(inquiry.placing())) {}

  // Every trend begins flat at 0.
  Side(const Inquiry& inquiry, const TrendOptions& options, const Ask& ask,
       const Hypothesis& hypothesis)
      : tests_(inquiry.tests(hypothesis, ask)),
        model_(hypothesis.rows, hypothesis.df, options, inquiry.rows()) {
    const std::size_t count = inquiry.count();
    static_cast<Evidence&>(result_) = inquiry.blank(hypothesis.rows.size());
    result_.domain = hypothesis.rows.domain;
    result_.coefficients = Matrix(model_.coefficients(), count);
    for (std::size_t step = 0; step <= kGridSteps; ++step)
      result_.grid.push_back(
          std::lerp(result_.domain.from, result_.domain.to, real(step) / kGridSteps));
    result_.standard_error = Matrix(kGridSteps + 1, count);
    result_.error_df = model_.error_df();
    result_.df = model_.df();
    result_.effect = result_.amplitude = std::vector<double>(count);
    result_.peak.assign(count, kNaN);
  }

  Inquiry::Tests tests_;
  TrendModel model_;
  Trends result_;
};

}  // namespace

std::vector<Trends> trends(const Sides& sides, const Features& features,
                           const TrendOptions& options, const std::function<void()>& poll) {
  const Inquiry inquiry(sides, features, options, poll);
  std::vector<Side> each = inquiry.workers().map(inquiry.placing().sides(), [&](std::size_t k) {
    try {
      return Side(inquiry, k, options);
    } catch (const InputError& error) {
      if (k >= sides.names.size()) throw;
      Fault fault = error.fault();
      fault.statement =
          (sides.groups.empty() ? "on " : "in ") + sides.names[k] + ", " + fault.statement;
      throw InputError(std::move(fault));
    }
  });
  inquiry.for_each_feature(inquiry.rows(), [&](std::size_t j, Column column, Room& room) {
    for (Side& side : each) side.add(inquiry, j, column, room);
  });
  return inquiry.workers().map(each.size(),
                               [&](std::size_t k) { return std::move(each[k]).finish(); });
}

Trends trends(std::span<const double> position, const Features& features,
              const TrendOptions& options, const std::function<void()>& poll) {
  const Sides one{MatrixView(position.data(), position.size(), 1, 1, 1)};
  return std::move(trends(one, features, options, poll).front());
}

Matrix trends_at(const TrendDomain& domain, MatrixView coefficients,
                 std::span<const double> position) {
  if (coefficients.rows() < 4 || !(domain.from < domain.to))
    throw InputError("these are not the domain and the coefficients of fitted trends.");
  const Spline basis{Matrix(coefficients.rows(), 1), domain.periodic};
  Matrix result(position.size(), coefficients.cols());
  for (std::size_t i = 0; i < position.size(); ++i) {
    const std::span<double> out = result[i];
    if (std::isnan(position[i]) || (domain.periodic && std::isinf(position[i]))) {
      std::fill(out.begin(), out.end(), kNaN);
      continue;
    }
    const auto [span, tau] = place_among(basis.spans(), share_of(domain, position[i]));
    // The basis sums to one, so working from one coefficient keeps a constant exact.
    const std::size_t anchor = basis.row(span, 1);
    for (const std::size_t k : {0U, 2U, 3U}) {
      const double height = polynomial(kBasis[k], tau);
      const std::size_t row = basis.row(span, k);
      for (std::size_t j = 0; j < out.size(); ++j)
        out[j] += height * (coefficients(row, j) - coefficients(anchor, j));
    }
    for (std::size_t j = 0; j < out.size(); ++j) out[j] += coefficients(anchor, j);
  }
  return result;
}

}  // namespace midline
