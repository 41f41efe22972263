#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "checks/checks.hpp"
#include "geometry/comparison.hpp"
#include "geometry/roughness.hpp"
#include "search/choice.hpp"
#include "search/final_descent.hpp"
#include "search/orientation.hpp"
#include "solve/descent.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

/// Two curves are the same while their paths, orders and lengths are all this close.
constexpr double kSamePath = 0.6;
constexpr double kSameOrder = 0.97;
constexpr double kSameLength = 0.15;

struct Measured {
  Refit refit;
  SegmentIndex index;
  Order order;
};

class Refitter {
 public:
  Refitter(const Subject& subject, const Fitted& fitted)
      : subject_(subject),
        problem_(subject.problem),
        free_(subject.free),
        scale_{subject.index,
               subject.options.loss == Loss::kRobust ? subject.tube : Tube::boundless()},
        fit_{{"fit",
              fitted.curve,
              fitted.penalty,
              0,
              {},
              0,
              fitted.stop == Stop::kConverged,
              0,
              1,
              0},
             subject.index,
             {subject.placed.positions, subject.path().closed()}} {
    const Shape own = subject.shape();
    LocalObjective objective(subject.sample.rows(), nullptr, scale_, {});
    fit_.refit.df = Evaluated(own, objective, subject.penalty).df(subject.penalty);
    fit_.refit.criterion = criterion(subject.index, subject.penalty);
    fit_.refit.score = score(own, subject.penalty);
  }

  [[nodiscard]] const Refit& fit() const { return fit_.refit; }

  /// Each candidate of the search, under the fit's penalty. Those that tour the cloud are left out.
  [[nodiscard]] std::vector<Refit> starts() const {
    const std::vector<std::size_t> kept = contenders(free_.candidates, free_.sample);
    const Setting setting = free_.sample.setting();
    const Smoothness amount = subject_.smoothness(subject_.penalty);
    std::vector<Measured> refits = problem_.workers.map(kept.size(), [&](std::size_t k) {
      const Route& route = free_.candidates[kept[k]];
      const Estimate eased = resmoothed(route.estimate, amount, setting, Update::Kind::kSmooth);
      return descended(route.name, free_.sample.lift(stepped(eased, setting, 5).shape),
                       subject_.penalty);
    });
    std::stable_sort(refits.begin(), refits.end(), [](const Measured& a, const Measured& b) {
      return a.refit.criterion.total < b.refit.criterion.total;
    });
    return table(std::move(refits), 0);
  }

  /// The fit's curve under other penalties. Each rung starts from the one nearer to the fit.
  [[nodiscard]] std::vector<Refit> sweep() const {
    const Setting setting = subject_.setting(subject_.sample, problem_.workers);
    const bool straight = subject_.path().pieces() == 1;
    // A straight line's penalty may be infinite, so its sweep begins at one that only just bends
    // it.
    const double bending = sum(setting.weights) * cube(subject_.path().length()) / 16;
    const double base = straight ? std::min(subject_.penalty, bending) : subject_.penalty;
    std::vector<std::pair<std::string, Estimate>> rungs;
    for (const double factor : {kSweepFactor, 1 / kSweepFactor}) {
      if (straight && factor > 1) continue;
      Estimate estimate = subject_.estimate(setting);
      for (int rung = 1; rung <= (straight ? 2 * kSweepRungs : kSweepRungs); ++rung) {
        const std::string name =
            straight ? "bent " + std::to_string(rung) : rung_name(factor > 1 ? rung : -rung);
        const Smoothness amount = subject_.smoothness(base * std::pow(factor, rung));
        estimate = stepped(resmoothed(estimate, amount, setting), setting, 2);
        rungs.emplace(factor > 1 ? rungs.begin() : rungs.end(), name, estimate);
      }
    }
    const auto refit = [&](std::size_t k) {
      return descended(rungs[k].first, rungs[k].second.shape, rungs[k].second.smoothness.value);
    };
    return table(problem_.workers.map(rungs.size(), refit), straight ? 0 : kSweepRungs);
  }

  /// The route that the search chose, at its own smoothness.
  [[nodiscard]] Refit chosen() const {
    const Route& route = free_.route();
    return table({measure(route.name, free_.sample.lift(route.estimate.shape),
                          route.estimate.penalty(), route.df, false)},
                 0)[1];
  }

 private:
  [[nodiscard]] double score(const Shape& shape, double penalty) const {
    Shape reduced = free_.sample.reduce(shape);
    if (!(reduced.length() > 0)) return kInfinity;
    return judged("", {std::move(reduced), subject_.smoothness(penalty), free_.sample.setting()},
                  free_.sample)
        .score;
  }

  [[nodiscard]] Criterion criterion(const SegmentIndex& index, double penalty) const {
    const double residual =
        LocalObjective(subject_.sample.rows(), nullptr, scale_, {}).sums(index).loss;
    const double rough = roughness(index.path());
    return {residual, rough, residual + roughness_cost(penalty, rough)};
  }

  /// Their path difference and order agreement.
  [[nodiscard]] std::pair<double, double> compare(const Measured& a, const Measured& b) const {
    const double unit = std::max(subject_.scatter, 0.005 * subject_.path().length());
    return {mean_separation(a.index, b.index) / unit, a.order.agreement(b.order)};
  }

  [[nodiscard]] Measured descended(const std::string& name, const Shape& start,
                                   double penalty) const {
    LocalObjective objective(subject_.sample.rows(), nullptr, scale_, {});
    const Descent descent =
        descend(start, objective, descent_rules(penalty, problem_, subject_.sample.points));
    return measure(name, descent.last.shape, penalty, descent.last.df(penalty),
                   descent.stop == Stop::kConverged);
  }

  [[nodiscard]] Measured measure(const std::string& name, const Shape& shape, double penalty,
                                 double df, bool converged) const {
    Measured result{
        {name, finished_curve(shape.path(), problem_, name), penalty, df,
         criterion(shape.index, penalty), score(shape, penalty), converged, 0, 0, 0},
        shape.index,
        {place_rows(subject_.sample.points, shape.index).positions, shape.spline.closed}};
    std::tie(result.refit.path_difference, result.refit.order_agreement) = compare(result, fit_);
    return result;
  }

  /// Groups the refits, and puts the fit among them at `fit_at`.
  [[nodiscard]] std::vector<Refit> table(std::vector<Measured> measured,
                                         std::ptrdiff_t fit_at) const {
    std::vector<const Measured*> groups = {&fit_};
    std::vector<Refit> refits;
    for (Measured& one : measured) {
      const auto same = std::find_if(groups.begin(), groups.end(), [&](const Measured* other) {
        const auto [path, order] = compare(one, *other);
        return much_the_same(path, order, one.refit.curve, other->refit.curve);
      });
      one.refit.group = static_cast<std::size_t>(same - groups.begin());
      if (same == groups.end()) groups.push_back(&one);
      refits.push_back(one.refit);
    }
    refits.insert(refits.begin() + fit_at, fit_.refit);
    return refits;
  }

  const Subject& subject_;
  const Problem& problem_;
  const Search& free_;
  LossScale scale_;
  Measured fit_;
};

/// Of the refits that reach another curve and pass the test, the one with the best score.
template <typename Test>
const Refit* best_rival(const std::vector<Refit>& refits, Test test) {
  const Refit* best = nullptr;
  for (const Refit& refit : refits) {
    if (refit.group != 0 && test(refit) && (best == nullptr || refit.score < best->score))
      best = &refit;
  }
  return best;
}

}  // namespace

std::string rung_name(int rung) {
  return (rung > 0 ? "penalty x " : "penalty / ") + brief(std::pow(kSweepFactor, std::abs(rung)));
}

bool much_the_same(double path_difference, double order_agreement, const Curve& a, const Curve& b) {
  return path_difference <= kSamePath && order_agreement >= kSameOrder &&
         std::abs(std::log(a.length() / b.length())) <= kSameLength;
}

std::optional<Finding> check_refits(const Subject& subject, const Fitted& fitted,
                                    Diagnosis& diagnosis) {
  const Refitter refitter(subject, fitted);
  const Refit& fit = refitter.fit();
  diagnosis.starts = refitter.starts();
  diagnosis.smoothing = refitter.sweep();
  const Refit free = refitter.chosen();
  const double margin = score_margin(subject.free.sample);
  const bool free_is_better = free.group != 0 && free.score < fit.score - margin;
  const Refit* smoothing = best_rival(diagnosis.smoothing, [&](const Refit& refit) {
    // Any curve drifts a little as it stiffens or chases noise. That alone changes no conclusion.
    const bool different =
        refit.order_agreement < kSameOrder || refit.path_difference > 1.5 * kSamePath;
    return refit.score < fit.score + (different ? 2 * margin : -margin);
  });
  if (smoothing == nullptr && free_is_better && std::abs(std::log(free.df / fit.df)) > 0.3)
    smoothing = &free;
  if (smoothing == nullptr) return std::nullopt;
  const Refit& rival = *smoothing;
  return Finding{
      "smoothing_sensitive",
      "At df " + brief(rival.df) + " in place of " + brief(fit.df) +
          " the curve is different, and scores " +
          (rival.score < fit.score - margin ? "better." : "about the same.") +
          " Its order has a rank correlation of " + brief(rival.order_agreement) +
          " with the fit's, and it is " + brief(rival.curve.length() / fit.curve.length()) +
          " times as long.",
      "Compare the curves over the range of smoothing, and rely only on what they share.",
      {{"order_agreement", rival.order_agreement},
       {"path_difference", rival.path_difference},
       {"df", rival.df},
       {"score", rival.score},
       {"fit_score", fit.score},
       {"total", rival.criterion.total},
       {"fit_total", fit.criterion.total}}};
}

}  // namespace midline
