#include "solve/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/roughness.hpp"
#include "midline/limits.hpp"
#include "solve/landmarks.hpp"

namespace midline {
namespace {

/// A start gets at most this many degrees of freedom for each radian that it turns. Set on
/// benchmarks/shapes.py.
constexpr double kDfPerRadian = 2;

EndRule end_rule(const Path& path, const Tube& tube, Loss loss) {
  return {path, loss == Loss::kRobust ? tube.gap : Tube::boundless().gap};
}

Estimate after(const Estimate& from, Shape shape, Smoothness amount, const Setting& setting) {
  Estimate next(std::move(shape), amount, setting);
  next.trail = from.trail;
  return next;
}

/// What `Update::evened` is to a curve: the moved tree at even speed, with its landmarks where the
/// rows put them. Empty if it has collapsed.
std::optional<Shape> laid_again(const Estimate& from, const Spline& moved, double penalty,
                                const Setting& setting) {
  const double bandwidth = from.bandwidth(penalty);
  const Outline outline = carried(landmarks(from, setting, bandwidth), moved.path());
  const double growth = outline.longest() / from.shape.length();
  if (!(growth > 1e-9 && growth < 1e3)) return std::nullopt;
  return Shape(laid(outline, bandwidth, setting.points.rows()));
}

Estimate step(const Estimate& from, Smoothness amount, const Setting& setting, Update::Kind kind) {
  // Unchecked steps along the true gradient swell a tree in the gaps between its groups.
  if (from.shape.spline.skeleton) kind = Update::Kind::kSmooth;
  const std::size_t spans = amount.spans(from.path(), from.sums.weight, setting.points.rows());
  const double penalty = spans == 1 ? kInfinity : amount.penalty(from.shape, from.sums);
  const Update update(from.shape, from.sums, penalty, setting.pins,
                      spans == 1 ? Update::Kind::kSmooth : kind);
  const Spline moved = update.moved(update.change());
  std::optional<Shape> shape =
      moved.skeleton
          ? laid_again(from, moved, penalty, setting)
          : update.evened(
                moved, end_rule(from.path(), from.tube, setting.loss).moves(from.sums.ends), spans);
  if (!shape || !shape->within(setting.radius, from.shape)) {
    // The plain smoother can only shrink a curve.
    return kind == Update::Kind::kSmooth ? after(from, from.shape, amount, setting)
                                         : step(from, amount, setting, Update::Kind::kSmooth);
  }
  Estimate next = after(from, std::move(*shape), amount, setting);
  if (setting.recording) next.trail.push_back(next.path());
  return next;
}

}  // namespace

Estimate::Estimate(Shape curve, Smoothness amount, const Setting& setting)
    : shape(std::move(curve)),
      smoothness(amount),
      placed(place_rows(setting.points, shape.index, setting.workers, setting.groups)),
      tube(measure_tube(path(), placed)),
      cutoffs(tube.at(path(), placed)),
      sums(path()) {
  hold_groups(placed, setting.groups, cutoffs);
  const bool robust = setting.loss == Loss::kRobust;
  const std::vector<double> boundless(robust ? 0 : cutoffs.size(), kInfinity);
  const EndRule rule = end_rule(path(), tube, setting.loss);
  // Summing alters the residuals, so it is given a copy of a few at a time.
  const std::size_t d = setting.points.cols();
  const std::size_t step = std::clamp<std::size_t>(16'384 / d, 8, 256);
  std::vector<double> residuals;
  for (std::size_t first = 0; first < cutoffs.size(); first += step) {
    const std::size_t count = std::min(step, cutoffs.size() - first);
    residuals.assign(placed.residuals[first].data(), placed.residuals[first].data() + count * d);
    sums.add(path(), rule, std::span(placed.feet).subspan(first, count), residuals,
             setting.weights.subspan(first, count),
             Point(robust ? cutoffs : boundless).subspan(first, count));
  }
}

double Estimate::bandwidth(double penalty) const {
  return std::pow(penalty * shape.length() / sums.weight, 0.25);
}

std::vector<std::size_t> Estimate::inliers() const {
  std::vector<std::size_t> rows = placed.order;
  std::erase_if(rows, [&](std::size_t row) { return !inlier(row); });
  return rows;
}

double Estimate::width() const {
  std::vector<double> squared(placed.feet.size());
  for (std::size_t i = 0; i < squared.size(); ++i) squared[i] = placed.feet[i].squared_distance;
  return std::sqrt(quantile(squared, 0.5));
}

std::vector<double> Estimate::leverages(const Setting& setting) const {
  const Leverage per_weight =
      Smoother(shape.spline, shape.length(), sums.powers, penalty()).leverage();
  std::vector<double> result(placed.feet.size());
  for (std::size_t i = 0; i < result.size(); ++i) {
    const Foot& foot = placed.feet[i];
    const double pull =
        setting.loss == Loss::kRobust ? robust_pull(foot.squared_distance, cutoffs[i]).weight : 1;
    result[i] = pull * setting.weights[i] * per_weight.at(foot.place);
  }
  return result;
}

std::optional<Estimate> from_polyline(const Matrix& vertices, bool closed, const Setting& setting) {
  if (vertices.rows() < 2) return std::nullopt;
  const Path path = Path::through(vertices, closed);
  if (!(path.length() > 0)) return std::nullopt;
  const std::size_t rows = setting.points.rows();
  const double needed =
      std::min({kDfPerVertex * real(path.pieces()), 3 + kDfPerRadian * corner_turning(path),
                real(rows) / 2, limits::kDf / 2});
  const Smoothness amount{Smoothness::Form::kNominalDf, needed + (closed ? 5 : 2.5)};
  Shape shape = respaced(path, amount.spans(path, 0, rows));
  if (!(shape.length() > 0)) return std::nullopt;
  Estimate start(std::move(shape), amount, setting);
  if (setting.recording) start.trail.push_back(path);
  return step(start, amount, setting, Update::Kind::kSmooth);
}

Estimate stepped(const Estimate& from, const Setting& setting, int count) {
  Estimate now = step(from, from.smoothness, setting, Update::Kind::kHeld);
  while (--count > 0) now = step(now, now.smoothness, setting, Update::Kind::kHeld);
  return now;
}

Estimate resmoothed(const Estimate& from, Smoothness amount, const Setting& setting,
                    Update::Kind kind) {
  const std::size_t spans = amount.spans(from.path(), from.sums.weight, setting.points.rows());
  // A basis that is far too coarse could not reach the smoothness at any penalty.
  const std::size_t enough = (amount.form == Smoothness::Form::kDf ? 1 : 2) * from.path().pieces();
  if (spans <= enough || from.shape.spline.skeleton) return step(from, amount, setting, kind);
  return step(after(from, respaced(from.path(), spans), amount, setting), amount, setting, kind);
}

}  // namespace midline
