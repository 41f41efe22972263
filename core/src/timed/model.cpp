#include "timed/model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "checks/resampling.hpp"
#include "geometry/comparison.hpp"
#include "search/orientation.hpp"

namespace midline {
namespace {

/// A straight piece on from the last Bezier point, which keeps its direction.
void go_straight(Matrix& bezier, double length) {
  if (!(length > 0)) return;
  const Point last = bezier[bezier.rows() - 1];
  std::vector<double> point(last.begin(), last.end());
  std::vector<double> direction = difference(last, bezier[bezier.rows() - 2]);
  normalise(direction);
  for (int third = 0; third < 3; ++third) {
    add_scaled(point, length / 3, direction);
    bezier.append(point);
  }
}

}  // namespace

Curve TimedModel::curve(const Spline& spline, const Frame& frame) const {
  const Path path = spline.path();
  if (spline.closed) return make_curve(bezier_from(path, origin), true, frame);
  if (spline.spans() == 1) {
    const Spline longer = line_between(path.extended_point(-beyond[0]),
                                       path.extended_point(path.length() + beyond[1]));
    return make_curve(longer.path().bezier(), false, frame);
  }
  Matrix bezier = reversed_rows(path.bezier());
  go_straight(bezier, beyond[0]);
  bezier = reversed_rows(bezier);
  go_straight(bezier, beyond[1]);
  return make_curve(std::move(bezier), false, frame);
}

Spline TimedModel::resampled(const Problem& problem, std::size_t replicate) const {
  Random random = replicate_stream(problem.options.seed, replicate);
  Observations other = static_cast<const Observations&>(held);
  double factor = 1;
  for (std::size_t i = 0; i < other.size(); ++i) {
    if (i == 0 || held.units[i] != held.units[i - 1]) factor = random_weight(random, 1);
    other.weights[i] *= factor;
    for (double& value : other.points[i]) value += held.errors[i] * random.normal();
  }
  scale_by(other.weights, sum(held.weights) / sum(other.weights));
  return Regressor(other, other.weights, spans).solve(penalty, problem.pins).spline;
}

TimedModel model_of(const Fit& fit, const Excerpt& excerpt, const Problem& problem) {
  const Projection rows = excerpt.on(fit.curve);
  const Matrix feet = fit.curve.at(rows.position);
  TimedModel model{{}, fit.curve.geometry().index.path().pieces(), fit.penalty};
  Held& held = model.held;
  for (std::size_t i = 0; i < feet.rows(); ++i) {
    if (rows.outlier[i] == 1) continue;
    held.add(excerpt.points[i],
             problem.options.weights.empty() ? 1 : problem.options.weights[excerpt.source[i]],
             rows.position[i]);
    for (std::size_t j = 0; j < feet.cols(); ++j) {
      if (std::isnan(excerpt.points[i][j])) held.points[held.size() - 1][j] = feet[i][j];
    }
    held.units.push_back(i);
  }
  problem.frame.enter(held.points.values());
  scale_by(held.weights, problem.source.total_weight() / sum(held.weights));
  held.errors.resize(held.size());
  held.length = fit.curve.length();
  held.closed = fit.curve.closed();
  held.rows = real(held.size());
  return model;
}

// The two curves' lengths drift apart along the way, so each stretch is made three times as long.
std::vector<double> positions_within(const Replicate& other, MatrixView points,
                                     std::span<const Stretch> stretches) {
  std::vector<Stretch> mapped(stretches.size());
  std::ranges::transform(stretches, mapped.begin(), [&](const Stretch& own) {
    const double more = std::isinf(own.to - own.from) ? 0 : own.to - own.from;
    return Stretch{(own.from - more - other.offset) / other.slope,
                   (own.to + more - other.offset) / other.slope};
  });
  std::vector<double> found =
      project_within(other.curve, {other.curve, points, {Missing::kPartial, 1, {}}}, mapped)
          .position;
  for (double& position : found) position = other.offset + other.slope * position;
  return found;
}

Aligner::Aligner(const Curve& curve, const Excerpt& excerpt) : curve_(curve) {
  const ProjectOptions options = excerpt.options();
  const std::vector<Stretch> all =
      allowed_stretches(curve, {curve, excerpt.points, options}, options);
  for (std::size_t i = 0; i < all.size(); i += all.size() / kSearchRows + 1) {
    points_.append(excerpt.points[i]);
    stretches_.push_back(all[i]);
  }
  positions_ = positions_within({curve, 0, 1}, points_, stretches_);
}

std::pair<Replicate, double> Aligner::operator()(const Curve& other) const {
  const double stretch = curve_.length() / other.length();
  std::vector<double> theirs = positions_within({other, 0, stretch}, points_, stretches_);
  const bool closed = curve_.closed();
  const double agreement = Order(positions_, closed).agreement(Order(theirs, closed));
  for (std::size_t i = 0; closed && i < theirs.size(); ++i)
    theirs[i] = positions_[i] + std::remainder(theirs[i] - positions_[i], curve_.length());
  const auto [offset, slope] = align(std::move(theirs), positions_, 1, closed);
  return {{other, offset, slope * stretch}, agreement};
}

}  // namespace midline
