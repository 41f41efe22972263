#include "fitting/descent.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "geometry/roughness.hpp"

namespace midline {
namespace {

/// Distances below this share of the length count as none, so that an exact fit converges.
constexpr double kExact = 1e-7;
/// An end is in place when it is within this share of the length of where it belongs.
constexpr double kEndSlack = 1e-4;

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
  /// Takes one step, or says why not.
  std::optional<Stop> iterate(bool may_step) {
    const Update update(now_.shape, now_.sums, rules_.penalty, rules_.pins);
    const double length = now_.shape.length();
    const double negligible =
        rules_.tol * now_.criterion.total + now_.sums.weight * square(kExact * length);
    const bool settled = update.promise() <= negligible;

    std::array<double, 2> ends{};
    if (!now_.shape.spline.closed)
      ends = objective_.end_rule(now_.shape.path()).moves(now_.sums.ends);
    if (!rules_.pins.start.empty()) ends[0] = 0;
    if (!rules_.pins.end.empty()) ends[1] = 0;
    const bool ends_off =
        ends_may_move_ && std::max(std::abs(ends[0]), std::abs(ends[1])) > kEndSlack * length;
    if (settled && !ends_off) return Stop::kConverged;
    if (!may_step) return Stop::kMaxIterations;

    // Where the cloud is thick, steps creep on in one direction, and momentum saves most of them.
    Matrix momentum;
    if (run_ > 1 && dot(last_step_.values(), update.change().values()) > 0) {
      momentum = last_step_;
      scale_by(momentum.values(), (run_ - 1.0) / (run_ + 2.0));
    }
    if (ends_may_move_ && (ends_off || !settled)) {
      if (accept(update.evened(update.moved(1, momentum), ends, now_.shape.spline.spans()), update,
                 1, momentum))
        return {};
      if (momentum.rows() > 0 &&
          accept(update.evened(update.moved(1), ends, now_.shape.spline.spans()), update, 1,
                 momentum = {}))
        return {};
      // Respacing costs a little accuracy, which by now is more than a step gains.
      ends_may_move_ = false;
      if (settled) return Stop::kConverged;
    }
    if (momentum.rows() > 0 && accept(Shape(update.moved(1, momentum)), update, 1, momentum))
      return {};
    for (int halvings = 0; halvings < 20; ++halvings) {
      const double share = std::ldexp(1.0, -halvings);
      // The criterion is no longer smooth at this scale, so the model's promise cannot be had.
      if (2 * share * update.promise() <= negligible) return Stop::kConverged;
      if (accept(Shape(update.moved(share)), update, share, {})) return {};
    }
    return Stop::kStalled;
  }

  bool accept(std::optional<Shape> shape, const Update& update, double share,
              const Matrix& momentum) {
    if (!shape || !(shape->length() > 0 && std::isfinite(shape->length()))) return false;
    Evaluated next(std::move(*shape), objective_, rules_.penalty);
    if (!(next.criterion.total <= now_.criterion.total)) {
      run_ = 0;
      return false;
    }
    last_step_ = update.change();
    scale_by(last_step_.values(), share);
    if (momentum.rows() > 0) add_scaled(last_step_.values(), 1, momentum.values());
    run_ = momentum.rows() > 0 || run_ < 2 ? run_ + 1 : 1;
    now_ = std::move(next);
    return true;
  }

  Objective& objective_;
  const DescentRules& rules_;
  Evaluated now_;
  bool ends_may_move_ = true;
  Matrix last_step_;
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
  return Smoother(shape.spline, shape.length(), sums.powers, penalty).leverage().trace(sums.powers);
}

Descent descend(Shape start, Objective& objective, const DescentRules& rules) {
  return Descender(std::move(start), objective, rules).run();
}

}  // namespace midline
