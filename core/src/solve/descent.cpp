#include "solve/descent.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "geometry/roughness.hpp"
#include "solve/smoothness.hpp"

namespace midline {
namespace {

/// Distances below this share of the length count as none, so that an exact fit converges.
constexpr double kExact = 1e-7;
/// An end is in place when it is within this share of the rows' scatter of where it belongs.
constexpr double kEndSlack = 0.05;

/// Steps taken for the ends alone. A row on the edge of the tube could otherwise keep one moving.
constexpr int kMostIdleSteps = 6;

/// A released curve may grow by this share, and a loop by twice that, as it may be swollen by 5%.
/// More is taken to mean that the criterion has no minimum nearby.
constexpr double kMostRelease = 0.03;

class Descender {
 public:
  Descender(Shape start, Objective& objective, const DescentRules& rules)
      : objective_(objective), rules_(rules), now_(std::move(start), objective, rules.penalty) {}

  Descent run() && {
    std::vector<double> trace = {now_.criterion.total};
    while (true) {
      const bool may_step = trace.size() <= static_cast<std::size_t>(rules_.max_iter);
      if (const std::optional<Stop> stop = iterate(may_step))
        return {std::move(now_), std::move(trace), *stop};
      trace.push_back(now_.criterion.total);
      if (rules_.on_step) rules_.on_step(now_.shape.path());
    }
  }

 private:
  /// How far each free end should move, or nothing if both are in place.
  [[nodiscard]] std::optional<std::array<double, 2>> end_moves() const {
    if (now_.shape.spline.closed) return std::nullopt;
    std::array<double, 2> moves = objective_.end_rule(now_.shape.path()).moves(now_.sums.ends);
    if (!rules_.pins.start.empty()) moves[0] = 0;
    if (!rules_.pins.end.empty()) moves[1] = 0;
    const double slack = kEndSlack * std::sqrt(now_.criterion.residual / now_.sums.weight) +
                         kExact * now_.shape.length();
    if (std::max(std::abs(moves[0]), std::abs(moves[1])) <= slack) return std::nullopt;
    return moves;
  }

  /// Respacing costs a little accuracy, which at last is more than a step gains.
  void stop_respacing() {
    respacing_ = false;
    last_gain_ = kInfinity;
  }

  /// Takes one step, or says why not.
  std::optional<Stop> iterate(bool may_step) {
    if (now_.shape.length() > rules_.max_length) return Stop::kStalled;
    const Update update(now_.shape, now_.sums, rules_.penalty, rules_.pins, rules_.kind);
    const double promise = update.promise(now_.sums, rules_.penalty);
    const double negligible =
        rules_.tol * now_.criterion.total + now_.sums.weight * square(kExact * now_.shape.length());
    const auto ends = respacing_ ? end_moves() : std::nullopt;
    if (respacing_ && last_gain_ <= negligible && (!ends || ++idle_steps_ > kMostIdleSteps))
      stop_respacing();
    const bool settled = promise <= negligible || (!respacing_ && last_gain_ <= negligible);
    if (settled && !(ends && respacing_) && (run_ > 0 || !may_step)) return Stop::kConverged;
    if (!may_step) return Stop::kMaxIterations;

    // Where the cloud is thick, steps creep on in one direction, and momentum saves most of them.
    if (run_ > 1 && !settled && dot(last_step_.values(), update.change().values()) > 0) {
      Matrix step = last_step_;
      scale_by(step.values(), (run_ - 1.0) / (run_ + 2.0));
      add_scaled(step.values(), 1, update.change().values());
      if (attempt(update, std::move(step), ends, negligible)) return {};
    }
    run_ = std::min(run_, 1);
    if (respacing_) {
      if (attempt(update, update.change(), ends)) return {};
      stop_respacing();
    }
    if (settled) return Stop::kConverged;
    Matrix step = update.change();
    for (int halvings = 0; halvings < 30; ++halvings) {
      if (std::ldexp(2 * promise, -halvings) <= negligible) return Stop::kConverged;
      if (attempt(update, step, {})) return {};
      if (escaping_ && halvings >= 4) break;
      scale_by(step.values(), 0.5);
    }
    return Stop::kStalled;
  }

  /// Takes the step if it lowers the criterion by `least_gain` or more.
  bool attempt(const Update& update, Matrix step, std::optional<std::array<double, 2>> ends,
               double least_gain = 0) {
    Spline moved = update.moved(step);
    std::optional<Shape> shape =
        respacing_ ? update.evened(moved, ends.value_or(std::array<double, 2>{}), moved.spans())
                   : Shape(std::move(moved));
    escaping_ = shape && !shape->within(rules_.radius, now_.shape);
    if (!shape || escaping_) return false;
    Evaluated next(std::move(*shape), objective_, rules_.penalty);
    const double gain = now_.criterion.total - next.criterion.total;
    if (!(gain >= least_gain)) return false;
    now_ = std::move(next);
    last_step_ = std::move(step);
    last_gain_ = gain;
    ++run_;
    return true;
  }

  Objective& objective_;
  const DescentRules& rules_;
  Evaluated now_;
  // A tree keeps the landmarks and windows with which it was laid.
  bool respacing_ = !now_.shape.spline.skeleton;
  bool escaping_ = false;  // the last step tried would have left the bounding radius
  Matrix last_step_;
  double last_gain_ = kInfinity;
  int idle_steps_ = 0;
  int run_ = 0;  // steps since the momentum was last dropped
};

}  // namespace

Evaluated::Evaluated(Shape curve, Objective& objective, double penalty)
    : shape(std::move(curve)), sums(objective.sums(shape.index)) {
  const double rough = shape.straight() ? 0 : roughness(shape.path());
  criterion = {sums.loss, rough, sums.loss + roughness_cost(penalty, rough)};
}

double Evaluated::df(double penalty) const {
  if (shape.straight()) return 2;
  if (shape.spline.skeleton) return std::ranges::max(lineage_df(shape, sums, penalty));
  // What the penalty leaves free always counts, even if rounding has lost it among extreme weights.
  return std::max(
      shape.spline.closed ? 1.0 : 2.0,
      Smoother(shape.spline, shape.length(), sums.powers, penalty).leverage().trace(sums.powers));
}

std::optional<Shape> release_bends(const Shape& shape, Objective& objective,
                                   const DescentRules& rules) {
  DescentRules freed{rules.penalty,
                     rules.pins,
                     rules.radius,
                     std::min(rules.max_iter, 100),
                     rules.tol,
                     Update::Kind::kExact,
                     (1 + (shape.spline.closed ? 2 : 1) * kMostRelease) * shape.length()};
  const Sums sums = objective.sums(shape.index);
  const Update held(shape, sums, rules.penalty, rules.pins);
  const Update exact(shape, sums, rules.penalty, rules.pins, Update::Kind::kExact);
  if (squared_distance(held.change().values(), exact.change().values()) == 0) return std::nullopt;

  Descent probe = descend(shape, objective, freed);
  const Evaluated& last = probe.last;
  const double left = Update(last.shape, last.sums, rules.penalty, rules.pins, Update::Kind::kExact)
                          .promise(last.sums, rules.penalty);
  if (probe.stop != Stop::kConverged ||
      std::abs(left) > std::max(1e-4, 10 * rules.tol) * last.criterion.total)
    return std::nullopt;
  return last.shape;
}

Descent descend(Shape start, Objective& objective, const DescentRules& rules) {
  return Descender(std::move(start), objective, rules).run();
}

}  // namespace midline
