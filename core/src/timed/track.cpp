#include "timed/track.hpp"

#include <algorithm>
#include <cmath>

namespace midline {
namespace {

/// Two points of the smooth line differ when they are this many standard errors farther apart than
/// two draws of one point would be.
constexpr double kDiffer = 3;
constexpr double kGrainsPerDf = 6;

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
  if (from > 0)
    track.length += std::sqrt(squared_distance(vertex, track.vertices[track.size() - 1]));
  track.add(mean, weight, track.length);
  track.counts.push_back(sum(std::span(ticks.counts).subspan(from, to - from)));
  track.vertices.append(vertex);
}

}  // namespace

std::vector<std::size_t> Track::every(double step) const {
  std::vector<std::size_t> kept = {0};
  for (std::size_t i = 1; i < size(); ++i) {
    if (at[i] >= at[kept.back()] + step || i + 1 == size()) kept.push_back(i);
  }
  return kept;
}

std::optional<Track> track_of(const Ticks& ticks) {
  if (ticks.size() < 2) return std::nullopt;
  const Regression line = cross_validated(ticks);
  const Path path = line.spline.path();
  const double d = real(path.dimensions());
  Matrix smooth(ticks.size(), path.dimensions());
  for (std::size_t i = 0; i < ticks.size(); ++i)
    path.point(ticks.place(i, path.pieces()), smooth[i]);

  Track track;
  track.rows = ticks.rows;
  track.within = ticks.within;
  track.noise = std::sqrt(line.squares / (d * sum(ticks.weights)) * ticks.rows /
                          std::max(1.0, ticks.rows - line.df));
  const double error = track.noise * std::sqrt(line.df / ticks.rows);
  const double apart = std::max(error * (std::sqrt(2 * d) + kDiffer),
                                path.length() / real(2 * std::max<std::size_t>(path.pieces(), 64)));
  std::size_t from = 0;
  for (std::size_t i = 1; i <= ticks.size(); ++i) {
    if (i < ticks.size() && squared_distance(smooth[i], smooth[from]) <= square(apart)) continue;
    add_run(track, ticks, smooth, from, i);
    from = i;
  }
  if (!(track.length > 0)) return std::nullopt;
  track.grain = track.length / (kGrainsPerDf * line.df);
  return track;
}

}  // namespace midline
