#include "checks/judgement.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "checks/branching.hpp"
#include "checks/no_curve.hpp"
#include "checks/plain_findings.hpp"
#include "checks/verdict.hpp"
#include "search/detail.hpp"
#include "search/thickness.hpp"
#include "support/text.hpp"

// The limits were set on the time courses and shapes of benchmarks/corpus.py, fitted by default and
// with a given df and start.

namespace midline {
namespace {

/// Clumps and forks leave the residuals of a good order of cells correlated by up to this much.
constexpr double kPlainlyStructured = 0.45;
/// Tours of an animal's resting places leap for 0.5 to 0.6 of their length, and real tracks for up
/// to 0.36.
constexpr double kMostLeaps = 0.45;

double stability_of(const Route& own, const Search& free) {
  double total = 0;
  for (const Vote& vote : plausible_routes(free))
    total += vote.weight * agreement(own, free.candidates[vote.route]);
  return std::min(1.0, total);
}

double least_misfit(const Choice& choice) {
  double least = kInfinity;
  for (const Route& route : choice.candidates)
    least = std::min(least, route.negative_log_likelihood);
  return least;
}

bool is_steered(const Problem& problem) {
  return problem.smoothness || !problem.options.starts.empty();
}

std::string let_the_data_choose(const Problem& problem) {
  if (problem.options.starts.empty()) return "Let the smoothness be chosen from the data.";
  return problem.smoothness ? "Let the starts and the smoothness be chosen from the data."
                            : "Use the automatic starts.";
}

/// The curve cuts off what the automatic one follows, or both leave bends in their residuals.
std::optional<Finding> underfit(const Route& own, const Search& free, const Problem& problem) {
  const auto structure = [&](const Route& route) {
    return route.estimate.width() > free.sample.likelihood.noise_floor()
               ? serial_correlation(route.estimate)
               : 0;
  };
  const double left = structure(own);
  const double share = own.length() / free.route().length();
  Finding finding{.kind = "underfit",
                  .message = "The residuals have structure along the curve, so it cuts off bends.",
                  .advice = let_the_data_choose(problem),
                  .evidence = {{"correlation_of_neighbours", left}, {"share_of_length", share}},
                  .doubt = true};
  if (is_steered(problem) && free.decisive && share < 1 / kOtherLength) {
    finding.message = "The curve cuts off bends, and has only " + brief(std::round(100 * share)) +
                      "% of the length of the one that the rows follow.";
    return finding;
  }
  if (left < kPlainlyStructured) return std::nullopt;
  finding.doubt = structure(free.route()) > kPlainlyStructured;
  if (finding.doubt)
    finding.advice =
        "Plot it. The rows may branch or cross themselves, or be too few for the bends.";
  return finding;
}

std::optional<Finding> other_routes(const Route& own, double stability, const Search& free,
                                    const Problem& problem) {
  const double with_chosen = agreement(own, free.route());
  const bool astray = !problem.options.starts.empty() && !problem.smoothness && free.decisive &&
                      own.length() < free.route().length() / kOtherLength;
  const double leaps = share_of_leaps(own.estimate);
  if (stability >= kStable && leaps < kMostLeaps && !astray) return std::nullopt;
  Finding finding{
      .kind = "start_sensitive",
      .message = "Other routes explain the rows about as well, and order them differently.",
      .advice =
          "Settle the route with pinned ends, or rely only on the rows that the "
          "bootstrap gives narrow intervals.",
      .evidence = {{"stability", stability},
                   {"agreement_with_the_best_route", with_chosen},
                   {"share_of_leaps", leaps}},
      .doubt = true};
  if (astray ||
      (is_steered(problem) && stability < kStable && stability_of(free.route(), free) >= kStable)) {
    finding.message = "The rows support another route, whose order agrees with this one's to " +
                      brief(with_chosen) + ".";
    finding.advice = let_the_data_choose(problem);
  } else if (stability >= kStable) {
    finding.message = "For " + percent(leaps) +
                      " of its length the curve leaps between rows where its other parts are about "
                      "as near, so they could be joined in other orders.";
    finding.advice = "Plot it. The rows may be too few for these bends, or follow no curve.";
  }
  return finding;
}

/// Only a note, since such curves of real cells mostly keep their order.
std::optional<Finding> winding(const Route& own, const Search& free, const Problem& problem) {
  const double ratio = own.length() / free.route().length();
  if (!is_steered(problem) || ratio < kOtherLength || !is_crowded(own)) return std::nullopt;
  return Finding{"smoothing_sensitive",
                 "The curve winds through the cloud, and is " + brief(ratio) +
                     " times as long as the rows support, so distances along it mean little.",
                 let_the_data_choose(problem),
                 {{"ratio_of_lengths", ratio}}};
}

std::vector<Finding> against_routes(const Route& own, double stability, const Search& free,
                                    const Problem& problem) {
  const auto misfit = [&] { return std::min(own.negative_log_likelihood, least_misfit(free)); };
  // Any other check would find something in a shapeless cloud.
  if (std::optional<Finding> cloud = no_curve(free.sample, misfit)) return {*cloud};
  std::vector<Finding> findings;
  for (const auto& finding :
       {branching(free, problem), underfit(own, free, problem),
        other_routes(own, stability, free, problem), winding(own, free, problem)}) {
    if (finding) findings.push_back(*finding);
  }
  return findings;
}

}  // namespace

Search free_search(Problem& problem) {
  problem.families.assign(kStartFamilies.begin(), kStartFamilies.end());
  problem.given.clear();
  problem.observed = false;
  Progress silent({}, problem.frame);
  Search first = search(draw_sample(problem), problem, silent, problem.closed);
  return follow_detail(std::move(first), problem, silent);
}

std::optional<Finding> shapeless(const Problem& problem) {
  const SearchSample sample = draw_sample(problem);
  return no_curve(sample, [&] {
    Progress silent({}, problem.frame);
    return least_misfit(search(sample, problem, silent, false));
  });
}

Judgement judge(const Judged& curve, const Search& free, const Problem& problem) {
  const SearchSample& sample = free.sample;
  std::vector<Finding> findings;
  double stability = 0;
  Shape seen = sample.reduce(respaced(curve.path, curve.path.pieces()));
  if (seen.length() > 0) {
    const Smoothness amount{Smoothness::Form::kPenalty, curve.penalty, seen.spline.spans()};
    const Route own =
        judged("fit", {std::move(seen), amount, sample.setting(problem.workers)}, sample);
    stability = stability_of(own, free);
    findings = against_routes(own, stability, free, problem);
  }
  for (Finding& finding : plain_findings(problem, curve.path, curve.placed, curve.tube, curve.stop))
    findings.push_back(std::move(finding));
  Verdict verdict = verdict_of(findings, stability,
                               free.decisive ? "The rows single out this route."
                                             : "The plausible routes agree on the order.");
  return {std::move(findings), std::move(verdict)};
}

}  // namespace midline
