#include "timed/track.hpp"

#include <algorithm>
#include <cmath>

#include "data/survey.hpp"

namespace midline {
namespace {

/// Two points of the smooth line differ when they are this many standard errors farther apart than
/// two draws of one point would be.
constexpr double kDiffer = 3;
constexpr double kGrainsPerDf = 6;
/// A step this many times as long as those about it is a gap in the recording. It is judged by this
/// many on each side, and so many must lie between two gaps.
constexpr double kLeap = 8;
constexpr std::size_t kBeside = 10;

/// Where each unbroken part begins, and then the end.
std::vector<std::size_t> parts_of(const Ticks& ticks) {
  std::vector<double> steps(ticks.size());
  for (std::size_t i = 1; i < steps.size(); ++i)
    steps[i] = squared_distance(ticks.points[i], ticks.points[i - 1]);
  std::vector<std::size_t> starts = {0};
  for (std::size_t i = kBeside; i + kBeside < steps.size(); ++i) {
    if (i < starts.back() + kBeside || steps[i] < kLeap * std::max(steps[i - 1], steps[i + 1]))
      continue;
    std::vector<double> before(steps.data() + i - kBeside, steps.data() + i);
    std::vector<double> after(steps.data() + i + 1, steps.data() + i + 1 + kBeside);
    const double usual = std::max(quantile(before, 0.75), quantile(after, 0.75));
    if (usual > 0 && steps[i] > square(kLeap) * usual) starts.push_back(i);
  }
  starts.push_back(ticks.size());
  return starts;
}

/// How many successive ticks share their error, as GPS fixes do while they drift. When the lag
/// doubles, squared second differences keep their size under independent noise, at most double
/// under drift, and grow 8 to 16 times on a corner or a bend. So drift is a slow rise before a
/// steep one.
/// Only the part across the way counts, since an uneven pace drifts along it.
std::size_t drift_of(const Ticks& ticks, std::size_t from, std::size_t to) {
  constexpr double kSlow = 3;
  constexpr double kRisen = 2.5;
  constexpr std::size_t kFewestLags = 20;
  constexpr std::size_t kRowsMeasured = 1000;
  const auto bending = [&](std::size_t lag) {
    Spread squares;
    for (std::size_t i = from + lag; i + lag < to; i += (to - from) / kRowsMeasured + 1) {
      const std::size_t reach = std::max(lag, kBeside);
      const Point behind = ticks.points[i - std::min(reach, i - from)];
      const Point ahead = ticks.points[std::min(i + reach, to - 1)];
      double total = 0;
      double along = 0;
      for (std::size_t j = 0; j < ticks.points.cols(); ++j) {
        const double bend =
            ticks.points[i - lag][j] - 2 * ticks.points[i][j] + ticks.points[i + lag][j];
        total += square(bend);
        along += bend * (ahead[j] - behind[j]);
      }
      const double chord = squared_distance(behind, ahead);
      if (chord > 0) total -= square(along) / chord;
      squares.merge({1, total, 0});
    }
    return squares.mean;
  };
  const double finest = bending(1);
  // On a straight line there is only rounding.
  if (finest <= 1e-20 * squared_distance(ticks.points[from], ticks.points[to - 1])) return 1;
  double before = finest;
  for (std::size_t lag = 1; lag * kFewestLags <= to - from; lag *= 2) {
    const double now = bending(2 * lag);
    if (now > kSlow * before) return before > kRisen * finest ? lag : 1;
    before = now;
  }
  return 1;
}

/// Some of the ticks, with those that share their error taken as one row.
Ticks independent(const Ticks& ticks, std::size_t from, std::size_t to) {
  const std::size_t shared = drift_of(ticks, from, to);
  const std::size_t count = (to - from) / shared;
  Ticks part;
  part.points = Matrix(count, ticks.points.cols());
  for (std::size_t k = 0; k < count; ++k) {
    const std::size_t first = from + k * (to - from) / count;
    const auto weights =
        std::span(ticks.weights).subspan(first, from + (k + 1) * (to - from) / count - first);
    part.weights.push_back(sum(weights));
    for (std::size_t i = 0; i < weights.size(); ++i)
      add_scaled(part.points[k], weights[i] / part.weights[k], ticks.points[first + i]);
    part.at.push_back(real(k));
    part.counts.push_back(shared > 1 ? 1 : ticks.counts[first]);
  }
  part.length = part.at.back();
  part.rows = sum(part.counts);
  part.within = shared > 1 ? 0 : ticks.within * part.rows / ticks.rows;
  return part;
}

void add_run(Track& track, const Ticks& ticks, const Matrix& smooth, std::size_t from,
             std::size_t to) {
  const double weight = sum(std::span(ticks.weights).subspan(from, to - from));
  std::vector<double> mean(smooth.cols());
  std::vector<double> vertex(smooth.cols());
  for (std::size_t i = from; i < to; ++i) {
    add_scaled(mean, ticks.weights[i] / weight, ticks.points[i]);
    add_scaled(vertex, ticks.weights[i] / weight, smooth[i]);
  }
  // The way that a run travels is no noise, so its rows are measured from the line.
  std::vector<double> shift = difference(mean, vertex);
  for (std::size_t i = from; i < to; ++i)
    track.within += ticks.weights[i] * squared_distance(ticks.points[i], smooth[i]);
  track.within = std::max(0.0, track.within - weight * dot(shift, shift));
  if (track.size() > 0)
    track.length += std::sqrt(squared_distance(vertex, track.vertices[track.size() - 1]));
  track.add(mean, weight, track.length);
  track.counts.push_back(sum(std::span(ticks.counts).subspan(from, to - from)));
  track.vertices.append(vertex);
}

Regression add_part(Track& track, const Ticks& ticks) {
  Regression line = cross_validated(ticks);
  const Path path = line.spline.path();
  const double d = real(path.dimensions());
  Matrix smooth(ticks.size(), path.dimensions());
  for (std::size_t i = 0; i < ticks.size(); ++i)
    path.point(ticks.place(i, path.pieces()), smooth[i]);

  const double variance =
      line.squares / (d * sum(ticks.weights)) * ticks.rows / std::max(1.0, ticks.rows - line.df);
  track.noise = std::sqrt((square(track.noise) * track.rows + variance * ticks.rows) /
                          (track.rows + ticks.rows));
  track.rows += ticks.rows;
  track.within += ticks.within;
  const double error = std::sqrt(variance * line.df / ticks.rows);
  double apart = std::max(error * (std::sqrt(2 * d) + kDiffer),
                          path.length() / real(2 * std::max<std::size_t>(path.pieces(), 64)));
  // So few times are stages, and hold no pause. Each counts, unless none differs from the rest.
  if (ticks.size() <= kBeside && path.length() > apart) apart = 0;
  std::size_t from = 0;
  for (std::size_t i = 1; i <= ticks.size(); ++i) {
    if (i < ticks.size() && squared_distance(smooth[i], smooth[from]) <= square(apart)) continue;
    add_run(track, ticks, smooth, from, i);
    from = i;
  }
  return line;
}

}  // namespace

std::vector<std::size_t> Track::every(double step) const {
  std::vector<std::size_t> kept = {0};
  for (std::size_t i = 1; i < size(); ++i) {
    if (i + 1 == size() || at[i] >= at[kept.back()] + step || at[i + 1] >= at[i] + step)
      kept.push_back(i);
  }
  return kept;
}

std::optional<Track> track_of(const Ticks& ticks) {
  if (ticks.size() < 2) return std::nullopt;
  Track track;
  double df = 0;
  const std::vector<std::size_t> starts = parts_of(ticks);
  for (std::size_t k = 1; k < starts.size(); ++k)
    df += add_part(track, independent(ticks, starts[k - 1], starts[k])).df;
  if (!(track.length > 0)) return std::nullopt;
  track.grain = track.length / (kGrainsPerDf * df);
  return track;
}

}  // namespace midline
