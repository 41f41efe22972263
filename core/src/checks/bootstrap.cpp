#include "midline/bootstrap.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "checks/subject.hpp"
#include "midline/error.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

constexpr std::size_t kBootstrapRows = 4000;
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
    // Neither an outlier nor a row that has jumped to another part says how the two line up.
    const bool jumped = std::abs(theirs / path.length() - ours / subject.path().length()) > 0.25;
    if (jumped || foot.squared_distance > square(subject.tube.at(subject.path(), foot.place)))
      continue;
    from.push_back(theirs);
    to.push_back(ours);
  }
  Replicate result{make_curve(path.bezier(), path.closed(), subject.problem.frame), 0,
                   subject.path().length() / path.length()};
  if (from.empty()) return result;
  const double mean = sum(from) / real(from.size());
  for (double& position : from) position -= mean;
  if (!path.closed() && dot(from, from) > 0) result.slope = dot(from, to) / dot(from, from);
  result.offset = sum(to) / real(to.size()) - result.slope * mean;
  return result;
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

void check_level(const Bootstrap& bootstrap, double level) {
  if (!(level > 0 && level < 1))
    throw InputError("level must be between 0 and 1, such as 0.9, not " + brief(level) + ".");
  if (bootstrap.replicates.empty()) throw InputError("the bootstrap has no replicates.");
}

}  // namespace

// Each row gets an exponential weight (Rubin's Bayesian bootstrap), so no replicate loses a sparse
// stretch altogether. A row that stands for many others varies as their mean would.
Bootstrap bootstrap(MatrixView points, const Fitted& fitted, const FitOptions& options,
                    std::size_t replicates, const std::function<void()>& poll) {
  if (replicates < 2 || replicates > kMostReplicates) {
    throw InputError("replicates must be between 2 and " + std::to_string(kMostReplicates) + ".");
  }
  const Subject subject(points, fitted, options, poll, kBootstrapRows);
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
    Random random(options.seed, (std::uint64_t{1} << 32U) + k);
    std::vector<double> weights = sample.weights;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      weights[i] *=
          1 + (-std::log(random.uniform()) - 1) / std::sqrt(stands_for * sample.copies[i]);
    }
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

Matrix interval(const Bootstrap& bootstrap, MatrixView points, double level,
                const ProjectOptions& options) {
  check_level(bootstrap, level);
  check_columns(bootstrap.curve, points);
  const Rows rows{points, {}, options.missing};
  check_rows(rows);
  const double length = bootstrap.curve.length();
  const bool closed = bootstrap.curve.closed();
  const std::size_t count = bootstrap.replicates.size();
  Matrix bounds(points.rows(), 2);

  const Chunks chunks(points.rows(), points.cols() * count);
  Workers(options.threads, options.poll).run(chunks.count(), [&](std::size_t chunk) {
    Blocks blocks(rows, nullptr, chunks.begin(chunk), chunks.end(chunk));
    while (blocks.next()) {
      const MatrixView block(blocks.values().data(), blocks.count(), points.cols(),
                             static_cast<std::ptrdiff_t>(points.cols()), 1);
      const auto positions = [&](const Replicate& replicate) {
        std::vector<double> found =
            replicate.curve.project(block, {Missing::kPartial, 1, {}}).position;
        for (double& position : found) position = replicate.offset + replicate.slope * position;
        return found;
      };
      const std::vector<double> own = positions({bootstrap.curve, 0, 1});
      const std::vector<double> centre = positions(bootstrap.centre);
      Matrix moves(blocks.count(), count);
      for (std::size_t k = 0; k < count; ++k) {
        const std::vector<double> found = positions(bootstrap.replicates[k]);
        for (std::size_t i = 0; i < found.size(); ++i)
          moves[i][k] =
              closed ? std::remainder(found[i] - centre[i], length) : found[i] - centre[i];
      }
      for (std::size_t i = 0; i < own.size(); ++i) {
        const auto out = bounds[blocks.first() + i];
        out[0] = out[1] = own[i];
        if (std::isnan(own[i])) continue;
        out[0] += std::min(0.0, quantile(moves[i], (1 - level) / 2));
        out[1] += std::max(0.0, quantile(moves[i], (1 + level) / 2));
        if (!closed) assign(out, std::array{std::max(0.0, out[0]), std::min(length, out[1])});
      }
    }
  });
  return bounds;
}

Band band(const Bootstrap& bootstrap, double level) {
  check_level(bootstrap, level);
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
