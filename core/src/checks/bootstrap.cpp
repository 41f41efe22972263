#include "midline/bootstrap.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "checks/checks.hpp"
#include "checks/resampling.hpp"

namespace midline {
namespace {

/// Replicates are fitted to a sample of about so many values, weighted to vary as all the rows
/// would.
constexpr std::size_t kBootstrapValues = 500'000;
/// Replicates are smoothed less than the fit. Under its own penalty they would share its bias at
/// the bends, and the intervals would miss the truth there.
constexpr double kLighter = 0.1;
constexpr int kSteps = 4;
/// A route that agrees with the fit this well differs no more than its own replicates do.
constexpr double kSameOrder = 0.998;

/// The curve, with the map from its positions to the fit's.
Replicate aligned(const Shape& shape, const Subject& subject) {
  const Path& path = shape.path();
  const Placement placed = place_rows(subject.sample.points, shape.index);
  std::vector<double> from;
  std::vector<double> to;
  for (std::size_t i = 0; i < subject.sample.size(); ++i) {
    const Foot& foot = subject.placed.feet[i];
    const double theirs = path.position(placed.feet[i].place);
    const double ours = subject.path().position(foot.place);
    const bool jumped = std::abs(theirs / path.length() - ours / subject.path().length()) > kJump;
    if (jumped || foot.squared_distance > square(subject.tube.at(subject.path(), foot.place)))
      continue;
    from.push_back(theirs);
    to.push_back(ours);
  }
  const auto [offset, slope] =
      align(std::move(from), to, subject.path().length() / path.length(), path.closed());
  return {make_curve(path.bezier(), path.closed(), subject.problem.frame), offset, slope};
}

/// The same for another route, which may run either way and, on a loop, start anywhere.
Replicate aligned_rival(const Shape& shape, const Subject& subject) {
  const Path& path = shape.path();
  std::vector<double> from = place_rows(subject.sample.points, shape.index).positions;
  std::vector<double> to = subject.placed.positions;
  const double length = subject.path().length();
  Replicate result{make_curve(path.bezier(), path.closed(), subject.problem.frame), 0,
                   length / path.length()};
  if (path.closed()) {
    double best = -kInfinity;
    for (const double slope : {result.slope, -result.slope}) {
      std::vector<double> apart = to;
      add_scaled(apart, -slope, from);
      const double offset = circular_mean(apart, length);
      double closeness = 0;
      for (const double each : apart) closeness -= std::abs(std::remainder(each - offset, length));
      if (closeness <= best) continue;
      best = closeness;
      result.offset = offset;
      result.slope = slope;
    }
    return result;
  }
  const auto centre = [](std::vector<double>& values) {
    const double mean = sum(values) / real(values.size());
    for (double& value : values) value -= mean;
    return mean;
  };
  const double theirs = centre(from);
  const double ours = centre(to);
  // Least squares would draw the positions of a very different route towards the middle.
  if (dot(from, from) > 0)
    result.slope = std::copysign(std::sqrt(dot(to, to) / dot(from, from)), dot(from, to));
  result.offset = ours - result.slope * theirs;
  return result;
}

/// The route that each replicate starts from, or null for the fit. The plausible routes that order
/// the rows another way get their shares of the votes, up to half of the replicates.
std::vector<const Route*> deal_routes(const Subject& subject, std::size_t replicates) {
  const Search& free = subject.free;
  const Shape seen = free.sample.reduce(subject.shape());
  std::vector<const Route*> routes;
  if (seen.length() > 0) {
    const Order own(place_rows(free.sample.points(), seen.index).positions, seen.spline.closed);
    std::vector<Vote> rivals = plausible_routes(free);
    std::erase_if(rivals, [&](const Vote& vote) {
      const Route& route = free.candidates[vote.route];
      return route.closed() != seen.spline.closed || own.agreement(route.order) > kSameOrder;
    });
    double total = 0;
    for (const Vote& vote : rivals) total += vote.weight;
    double dealt = 0;
    for (const Vote& vote : rivals) {
      dealt += vote.weight / std::max(1.0, 2 * total);
      routes.resize(cell(dealt * real(replicates) + 0.5, replicates), &free.candidates[vote.route]);
    }
  }
  routes.resize(replicates);
  return routes;
}

/// A fitted end reaches the outermost row, which noise has carried past the true end by an unknown
/// amount. So each replicate draws its free ends in by a random share of the most that this can be.
Shape drawn_in(const Shape& shape, const Subject& subject, Random& random) {
  const Path& path = shape.path();
  if (path.closed()) return shape;
  const std::vector<double>& cutoff = subject.tube.cutoff;
  const double noise = subject.scatter / std::sqrt(std::max(1.0, real(path.dimensions()) - 1));
  const auto overshoot = [&](const std::vector<double>& pin, double width) {
    const double here = noise * width * real(cutoff.size()) / sum(cutoff);
    const double most =
        here *
        (0.5 + std::sqrt(2 * std::log1p(real(subject.sample.size()) * here / path.length())));
    return pin.empty() ? random.uniform() * std::min(most, path.length() / 4) : 0;
  };
  const double from = overshoot(subject.problem.pins.start, cutoff.front());
  const double to = path.length() - overshoot(subject.problem.pins.end, cutoff.back());
  return Shape(resample(path, path.pieces(), from, to));
}

}  // namespace

Bootstrap bootstrap_untimed(MatrixView points, const Fitted& fitted, const FitOptions& options,
                            std::size_t replicates, const std::function<void()>& poll) {
  check_replicates(replicates);
  const std::size_t rows = std::clamp<std::size_t>(
      kBootstrapValues / std::max<std::size_t>(points.cols(), 1), 1000, 4000);
  const Subject subject(points, fitted, options, poll, rows);
  const Problem& problem = subject.problem;
  const Sample& sample = subject.sample;
  const bool whole = problem.survey.drew_every_row() && sample.size() == problem.drawn.size();
  const double stands_for =
      whole ? 1 : real(points.rows() - count_absent(options.weights)) / sum(sample.copies);

  const Setting plain = subject.setting(sample);
  // Even a straight fit leaves it open whether the truth bends a little.
  const double stiffest =
      sum(sample.weights) * cube(subject.path().length()) / square(square(kBandwidthsPerDf * 4));
  const Smoothness lighter = subject.smoothness(std::min(kLighter * subject.penalty, stiffest));
  const Estimate base =
      stepped(resmoothed(subject.estimate(plain), lighter, plain), plain, 2 * kSteps);
  const std::vector<const Route*> routes = deal_routes(subject, replicates);
  const auto replicate = [&](std::size_t k) {
    Random random = replicate_stream(options.seed, k);
    std::vector<double> weights = sample.weights;
    for (std::size_t i = 0; i < weights.size(); ++i)
      weights[i] *= random_weight(random, stands_for * sample.copies[i]);
    const Setting setting{sample.points, weights,     options.loss, problem.pins, {},
                          false,         plain.radius};
    if (const Route* rival = routes[k]) {
      const Estimate from(subject.free.sample.lift(rival->estimate.shape),
                          rival->estimate.smoothness, setting);
      return aligned_rival(stepped(from, setting, kSteps).shape, subject);
    }
    const Estimate refit = stepped({base.shape, lighter, setting}, setting, kSteps);
    return aligned(drawn_in(refit.shape, subject, random), subject);
  };
  return {fitted.curve, whole ? Replicate{fitted.curve, 0, 1} : aligned(base.shape, subject),
          problem.workers.map(replicates, replicate)};
}

Band band(const Bootstrap& bootstrap, double level) {
  check_level(level, bootstrap.replicates.size());
  constexpr std::size_t kPoints = 201;
  Band result{std::vector<double>(kPoints), {}, std::vector<double>(kPoints)};
  std::vector<double> on_centre(kPoints);
  for (std::size_t i = 0; i < kPoints; ++i) {
    result.position[i] = bootstrap.curve.length() * real(i) / (kPoints - 1);
    on_centre[i] = (result.position[i] - bootstrap.centre.offset) / bootstrap.centre.slope;
  }
  result.points = bootstrap.curve.at(result.position);
  const Matrix centre = bootstrap.centre.curve.at(on_centre);
  Matrix distances(kPoints, bootstrap.replicates.size());
  for (std::size_t k = 0; k < distances.cols(); ++k) {
    const std::vector<double> found = bootstrap.replicates[k].curve.project(centre).distance;
    for (std::size_t i = 0; i < kPoints; ++i) distances[i][k] = found[i];
  }
  for (std::size_t i = 0; i < kPoints; ++i) result.radius[i] = quantile(distances[i], level);
  return result;
}

}  // namespace midline
