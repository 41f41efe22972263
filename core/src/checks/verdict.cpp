#include "checks/verdict.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/text.hpp"

namespace midline {

Verdict verdict_of(std::vector<Finding>& findings, double stability, std::string if_sound) {
  const auto rank = [](const Finding& finding) {
    return finding.kind == "no_curve" ? 0 : finding.doubt ? 1 : 2;
  };
  std::ranges::stable_sort(findings, {}, rank);
  if (findings.empty() || !findings[0].doubt)
    return {Trust::kSound, stability, std::move(if_sound)};
  const Finding& gravest = findings[0];
  return {rank(gravest) == 0 ? Trust::kNoCurve : Trust::kDoubtful, stability, gravest.message,
          gravest.advice};
}

std::string name_of(Trust trust) {
  return trust == Trust::kSound ? "sound" : trust == Trust::kDoubtful ? "doubtful" : "no_curve";
}

// Stability is rounded down, so that only an order with no rival shows as 1.
std::string summary(const Verdict& verdict) {
  const std::string stability =
      std::isnan(verdict.stability) || verdict.trust == Trust::kNoCurve
          ? ""
          : " (stability " + brief(std::floor(100 * verdict.stability + 0.05) / 100) + ")";
  return "Trust: " + name_of(verdict.trust) + stability + ". " + verdict.reason +
         (verdict.advice.empty() ? "" : " " + verdict.advice);
}

}  // namespace midline
