#include "classic/spline_sums.hpp"

#include <algorithm>
#include <cmath>

#include "midline/error.hpp"
#include "support/numeric.hpp"

namespace midline::classic {
namespace {

double quartile(std::span<const double> sorted, double share) {
  const double at = share * real(sorted.size() - 1);
  const std::size_t below = cell(at, sorted.size() - 1);
  return sorted[below] + (at - real(below)) * (sorted[below + 1] - sorted[below]);
}

/// When most rows are tied, the interquartile range is 0 or rounding, and the range stands in.
double default_tolerance(std::span<const double> lambda) {
  const double range = lambda.back() - lambda.front();
  const double spread = quartile(lambda, 0.75) - quartile(lambda, 0.25);
  return 1e-6 * (spread > 1e-9 * range ? spread : range);
}

std::vector<std::uint32_t> group_starts(std::span<const double> lambda, double tolerance) {
  const double mean = sum(lambda) / real(lambda.size());
  std::vector<std::uint32_t> starts(lambda.size() + 1);
  std::size_t count = 0;
  double previous = kNaN;
  for (std::size_t i = 0; i < lambda.size(); ++i) {
    const double bin = std::rint((lambda[i] - mean) / tolerance);
    starts[count] = static_cast<std::uint32_t>(i);
    count += bin != previous ? 1 : 0;
    previous = bin;
  }
  starts[count] = static_cast<std::uint32_t>(lambda.size());
  starts.resize(count + 1);
  return starts;
}

}  // namespace

std::size_t knot_count(std::size_t distinct) {
  const double m = real(distinct);
  const auto between = [](double low, double high, double share) {
    // Kept apart, as a fused multiply-add would round some counts to the other side of a whole.
    const volatile double rise = (std::log2(high) - std::log2(low)) * share;
    return static_cast<std::size_t>(std::pow(2.0, std::log2(low) + rise));
  };
  if (distinct < 50) return distinct;
  if (distinct < 200) return between(50, 100, (m - 50) / 150);
  if (distinct < 800) return between(100, 140, (m - 200) / 600);
  if (distinct < 3200) return between(140, 200, (m - 800) / 2400);
  return static_cast<std::size_t>(200 + std::pow(m - 3200, 0.2));
}

SplineSums::SplineSums(std::span<const double> sorted_lambda, const Matrix& columns,
                       std::span<const double> sorted_weights, const SmoothSpline& options,
                       const Workers& workers)
    : lambda(sorted_lambda),
      weights(sorted_weights),
      first_row(group_starts(lambda, options.tol.value_or(default_tolerance(lambda)))) {
  if (groups() < 2) throw InputError("tol merges all the positions into one. Lower it.");
  const std::size_t count = options.all_knots
                                ? groups()
                                : std::min(options.nknots.value_or(knot_count(groups())), groups());
  const double step = real(groups() - 1) / real(count - 1);
  for (std::size_t k = 0; k < count; ++k) {
    const volatile double offset = real(k) * step;  // rounded before the sum, as in R
    knot_group.push_back(k + 1 == count ? groups() - 1 : static_cast<std::size_t>(1 + offset) - 1);
    knots.push_back(lambda[first_row[knot_group.back()]]);
  }

  const std::size_t d = columns.cols();
  gram.resize(intervals());
  moments = Matrix(4 * intervals(), d);
  const std::size_t tasks = std::min(Chunks(lambda.size(), d).count(), intervals());
  std::vector<std::size_t> weighted(tasks);
  workers.run(tasks, [&](std::size_t task) {
    std::vector<Four> own(d);
    std::size_t supported = 0;
    for (std::size_t k = intervals() * task / tasks; k < intervals() * (task + 1) / tasks; ++k) {
      std::array<Four, 4> products{};
      std::fill(own.begin(), own.end(), Four{});
      for_groups(k, [&](std::size_t begin, std::size_t end, const Four& basis) {
        double total = 0;
        for (std::size_t i = begin; i < end; ++i) {
          const double w = weight(i);
          total += w;
          for (std::size_t j = 0; j < d; ++j) {
            const double value = w * columns[i][j];
            for (std::size_t a = 0; a < 4; ++a) own[j][a] += value * basis[a];
          }
        }
        supported += total > 0 ? 1 : 0;
        for (std::size_t a = 0; a < 4; ++a) {
          for (std::size_t b = 0; b < 4; ++b) products[a][b] += total * basis[a] * basis[b];
        }
      });
      gram[k] = products;
      for (std::size_t a = 0; a < 4; ++a) {
        for (std::size_t j = 0; j < d; ++j) moments[4 * k + a][j] = own[j][a];
      }
    }
    weighted[task] = supported;
  });
  weighted_groups = std::accumulate(weighted.begin(), weighted.end(), std::size_t{0});
  total_weight = weights.empty() ? real(lambda.size()) : sum(weights);
  if (weighted_groups < 2)
    throw InputError("the weights must be positive for rows at two distinct positions, at least.");
}

}  // namespace midline::classic
