#include "timed/ticks.hpp"

#include <algorithm>
#include <cmath>

#include "data/survey.hpp"

namespace midline {
namespace {

/// A row is wild when it is this many times farther from the median of its fellows than is usual.
constexpr double kWild = 6;
/// A time with this many rows judges them itself. Others are judged by this many times each side.
constexpr std::size_t kFellows = 5;
constexpr std::size_t kRowsMeasured = 31;

std::vector<double> median_of(const Matrix& points, std::size_t from, std::size_t to) {
  std::vector<double> median(points.cols());
  std::vector<double> values;
  for (std::size_t j = 0; j < median.size(); ++j) {
    values.clear();
    for (std::size_t i = from; i < to; ++i) {
      if (!std::isnan(points[i][j])) values.push_back(points[i][j]);
    }
    median[j] = values.empty() ? kNaN : quantile(values, 0.5);
  }
  return median;
}

/// Adds the mean of these rows, unless all are dropped, and returns their squares about it.
double add_tick(Ticks& ticks, const Rows& rows, const Frame& frame, RowList tick, Loss loss) {
  const std::size_t d = rows.points.cols();
  std::vector<double> median(d);
  double reach = kInfinity;
  if (loss == Loss::kRobust && tick.size() >= kFellows) {
    const Matrix some = read_rows(rows, frame, evenly_among(tick, kRowsMeasured));
    median = median_of(some, 0, some.rows());
    std::vector<double> squared(some.rows());
    for (std::size_t i = 0; i < some.rows(); ++i)
      squared[i] = squared_distance_where_known(some[i], median);
    if (const double usual = quantile(squared, 0.75); usual > 0) reach = square(kWild) * usual;
  }
  std::vector<Spread> columns(d);
  std::vector<double> row(d);
  double weight = 0;
  double count = 0;
  for (const std::uint32_t i : tick) {
    read_row(rows, frame, i, row);
    if (std::ranges::all_of(row, [](double x) { return std::isnan(x); }) ||
        squared_distance_where_known(row, median) > reach)
      continue;
    for (std::size_t j = 0; j < d; ++j) {
      if (!std::isnan(row[j])) columns[j].merge({rows.weight(i), row[j], 0});
    }
    weight += rows.weight(i);
    ++count;
  }
  if (count == 0) return 0;
  double squares = 0;
  for (std::size_t j = 0; j < d; ++j) {
    row[j] = columns[j].weight > 0 ? columns[j].mean : kNaN;
    squares += columns[j].squares;
  }
  ticks.add(row, weight, 0);
  ticks.counts.push_back(count);
  return squares;
}

void fill_in(Matrix& points) {
  for (std::size_t j = 0; j < points.cols(); ++j) {
    std::size_t gap = 0;
    for (std::size_t i = 0; i <= points.rows(); ++i) {
      const bool past = i == points.rows();
      if (!past && std::isnan(points[i][j])) continue;
      const double after = !past ? points[i][j] : gap > 0 ? points[gap - 1][j] : 0;
      const double before = gap > 0 ? points[gap - 1][j] : after;
      for (std::size_t k = gap; k < i; ++k)
        points[k][j] = before + (after - before) * real(k + 1 - gap) / real(i + 1 - gap);
      gap = i + 1;
    }
  }
}

/// A running median passes through every point of a straight run, however uneven its steps. So
/// only points near an unusual step need be tried, and a leap that does not come back is kept.
std::vector<std::size_t> without_glitches(const Ticks& ticks) {
  const std::size_t n = ticks.size();
  std::vector<double> steps(n - 1);
  for (std::size_t i = 0; i + 1 < n; ++i)
    steps[i] = squared_distance(ticks.points[i], ticks.points[i + 1]);
  std::vector<double> scratch;
  for (std::size_t i = 0; i < steps.size(); i += n / 256 + 1) scratch.push_back(steps[i]);
  const double usual = quantile(scratch, 0.5);
  std::vector<bool> suspect(n);
  for (std::size_t i = 0; i + 1 < n; ++i) {
    if (steps[i] <= square(kWild / 2) * usual) continue;
    for (std::size_t k = i - std::min(i, kFellows / 2); k < std::min(n, i + kFellows - 1); ++k)
      suspect[k] = ticks.counts[k] < kFellows;
  }
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < n; ++i) {
    if (suspect[i]) {
      const std::size_t from = i - std::min(i, kFellows);
      const std::size_t to = std::min(n, i + kFellows + 1);
      scratch.assign(steps.data() + from, steps.data() + to - 1);
      if (squared_distance(ticks.points[i], median_of(ticks.points, from, to)) >
          square(kWild) * std::max(usual, quantile(scratch, 0.5)))
        continue;
    }
    kept.push_back(i);
  }
  return kept;
}

}  // namespace

Ticks ticks_of(const Rows& rows, const Frame& frame, const Passes& passes, RowList pass,
               Loss loss) {
  Ticks ticks;
  std::vector<double> row(rows.points.cols());
  while (!pass.empty()) {
    const RowList tick = passes.tick(pass);
    pass = pass.subspan(tick.size());
    if (tick.size() == 1) read_row(rows, frame, tick[0], row);
    if (tick.size() > 1 || std::isnan(row[0])) {
      ticks.within += add_tick(ticks, rows, frame, tick, loss);
    } else {
      ticks.add(row, rows.weight(tick[0]), 0);
      ticks.counts.push_back(1);
    }
  }
  if (ticks.size() < 2) return {};
  fill_in(ticks.points);
  if (loss == Loss::kRobust && ticks.size() > 2 * kFellows) {
    const std::vector<std::size_t> kept = without_glitches(ticks);
    if (kept.size() < ticks.size() && 2 * kept.size() > ticks.size()) {
      ticks.points = select_rows(ticks.points, kept);
      ticks.weights = select(ticks.weights, kept);
      ticks.counts = select(ticks.counts, kept);
      ticks.at.resize(kept.size());
    }
  }
  std::iota(ticks.at.begin(), ticks.at.end(), 0.0);
  ticks.length = ticks.at.back();
  ticks.rows = sum(ticks.counts);
  return ticks;
}

}  // namespace midline
