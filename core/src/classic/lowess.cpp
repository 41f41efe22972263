#include "classic/lowess.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "support/numeric.hpp"

namespace midline::classic {
namespace {

/// A row at which a line is fitted. These depend on the positions alone, so all columns and all
/// passes share them.
struct Anchor {
  std::size_t row;
  /// The rows that have weight.
  std::size_t begin;
  std::size_t end;
  double half_width;
};

std::vector<Anchor> anchors_of(std::span<const double> x, const Lowess& options) {
  const std::size_t n = x.size();
  const std::size_t window = std::max<std::size_t>(2, cell(options.f * real(n) + 1e-7, n + 1));
  const double delta = options.delta.value_or(0.01 * (x.back() - x.front()));
  const auto first_not = [&](std::size_t from, const auto& holds) {
    const auto rest = x.subspan(from);
    return from +
           static_cast<std::size_t>(std::ranges::partition_point(rest, holds) - rest.begin());
  };
  std::vector<Anchor> anchors;
  for (std::size_t row = 0, left = 0; row < n;) {
    const double at = x[row];
    while (left + window < n && at - x[left] > x[left + window] - at) ++left;
    const double half_width = std::max(at - x[left], x[left + window - 1] - at);
    const double reach = 0.999 * half_width;
    anchors.push_back({row, first_not(left, [&](double v) { return at - v > reach; }),
                       first_not(left, [&](double v) { return v - at <= reach; }), half_width});
    row = std::max(first_not(row, [&](double v) { return v == at; }),
                   first_not(row, [&](double v) { return v <= at + delta; }) - 1);
  }
  return anchors;
}

double local_line(const Anchor& anchor, std::span<const double> x, std::span<const double> y,
                  std::span<const double> robustness) {
  using Pair [[gnu::vector_size(16)]] = double;
  const double at = x[anchor.row];
  const double per_width = anchor.half_width > 0 ? 1 / anchor.half_width : 0;
  // The sums of w, w u, w u^2, w y and w u y, for u = (x - at) / half_width.
  std::array<Pair, 5> sums{};
  const auto add = [&](Pair position, Pair value, Pair trust) {
    const Pair u = (position - at) * per_width;
    const Pair cubed = u * u * u;
    const Pair near = 1 - (cubed > -cubed ? cubed : -cubed);
    const Pair w = near * near * (near * trust);
    const Pair wu = w * u;
    sums[0] += w;
    sums[1] += wu;
    sums[2] += wu * u;
    sums[3] += w * value;
    sums[4] += wu * value;
  };
  std::size_t i = anchor.begin;
  for (; i + 1 < anchor.end; i += 2)
    add(Pair{x[i], x[i + 1]}, Pair{y[i], y[i + 1]}, Pair{robustness[i], robustness[i + 1]});
  if (i < anchor.end) add(Pair{x[i], at}, Pair{y[i], 0}, Pair{robustness[i], 0});

  const double weight = sums[0][0] + sums[0][1];
  if (weight <= 0) return y[anchor.row];
  const auto mean = [&](std::size_t k) { return (sums[k][0] + sums[k][1]) / weight; };
  const double variance = mean(2) - square(mean(1));
  if (!(variance * square(anchor.half_width) > square(0.001 * (x.back() - x.front()))))
    return mean(3);
  return mean(3) - mean(1) * (mean(4) - mean(1) * mean(3)) / variance;
}

void interpolate(const std::vector<Anchor>& anchors, std::span<const double> values,
                 std::span<const double> x, std::span<double> out) {
  for (std::size_t k = 0; k < anchors.size(); ++k) {
    const bool last = k + 1 == anchors.size();
    const std::size_t row = anchors[k].row;
    const std::size_t end = last ? x.size() : anchors[k + 1].row;
    const double slope = last ? 0 : (values[k + 1] - values[k]) / (x[end] - x[row]);
    for (std::size_t i = row; i < end; ++i) {
      const bool tied_to_next = !last && x[i] == x[end];
      out[i] = tied_to_next ? values[k + 1] : values[k] + slope * (x[i] - x[row]);
    }
  }
}

/// Sets Tukey's biweights, or returns false if most rows are fitted exactly.
bool reweigh(std::span<const double> y, std::span<const double> fitted,
             std::span<double> robustness) {
  const std::size_t n = y.size();
  for (std::size_t i = 0; i < n; ++i) robustness[i] = std::abs(y[i] - fitted[i]);
  const double mean = sum(robustness) / real(n);
  const double upper = quantile(robustness, 0.5);
  const double lower = n % 2 == 1 ? upper : quantile(robustness, (real(n) - 1) / 2 / real(n));
  const double limit = 3 * (lower + upper);
  if (limit <= 1e-7 * mean) return false;
  for (std::size_t i = 0; i < n; ++i) {
    const double share = std::abs(y[i] - fitted[i]) / limit;
    robustness[i] = share <= 0.001 ? 1 : share <= 0.999 ? square(1 - square(share)) : 0;
  }
  return true;
}

}  // namespace

Matrix lowess(std::span<const double> x, const Matrix& columns, const Lowess& options,
              const Workers& workers) {
  const std::size_t n = x.size();
  if (n < 2) return columns;
  const std::vector<Anchor> anchors = anchors_of(x, options);
  // A task must repay starting a thread, and be short enough for Ctrl-C to be felt.
  const std::size_t per_task = 1 + (1U << 17U) / (1 + anchors[0].end - anchors[0].begin);
  Matrix result(n, columns.cols());
  std::vector<double> y(n);
  std::vector<double> fitted(n);
  std::vector<double> robustness;
  std::vector<double> values(anchors.size());
  for (std::size_t j = 0; j < columns.cols(); ++j) {
    for (std::size_t i = 0; i < n; ++i) y[i] = columns[i][j];
    robustness.assign(n, 1);
    for (int pass = 0;; ++pass) {
      workers.run((anchors.size() + per_task - 1) / per_task, [&](std::size_t task) {
        for (std::size_t k = task * per_task; k < std::min((task + 1) * per_task, values.size());
             ++k)
          values[k] = local_line(anchors[k], x, y, robustness);
      });
      interpolate(anchors, values, x, fitted);
      if (pass == options.iter || !reweigh(y, fitted, robustness)) break;
    }
    for (std::size_t i = 0; i < n; ++i) result[i][j] = fitted[i];
  }
  return result;
}

Matrix lowess(std::span<const double> x, const Matrix& columns, const PeriodicLowess& options,
              const Workers& workers) {
  const std::size_t n = x.size();
  std::size_t gaps = 0;
  for (std::size_t i = 1; i < n; ++i) gaps += x[i] > x[i - 1] ? 1U : 0U;
  const double period = (x.back() - x.front()) * (1 + 1 / real(gaps));

  std::vector<std::size_t> rows;
  std::vector<double> positions;
  const auto repeat = [&](std::size_t begin, std::size_t end, double shift) {
    for (std::size_t i = begin; i < end; ++i) {
      rows.push_back(i);
      positions.push_back(x[i] + shift);
    }
  };
  const std::size_t half = n / 2;
  repeat(half - 1, 2 * half, -period);
  repeat(0, n, 0);
  repeat(0, half, period);
  const Matrix all = lowess(positions, select_rows(columns, rows),
                            Lowess{options.f / 2, options.iter, options.delta}, workers);
  const auto middle = all.values().subspan((half + 1) * all.cols(), n * all.cols());
  return {all.cols(), {middle.begin(), middle.end()}};
}

}  // namespace midline::classic
