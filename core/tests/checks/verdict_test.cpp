#include "checks/verdict.hpp"

#include <gtest/gtest.h>

#include "midline/midline.hpp"
#include "samples.hpp"

namespace midline {
namespace {

std::vector<std::string> kinds(const std::vector<Finding>& findings) {
  std::vector<std::string> found;
  found.reserve(findings.size());
  for (const Finding& finding : findings) found.push_back(finding.kind);
  return found;
}

Matrix arc() { return samples::around(samples::parabola, 200, 2, 0.04, 40).points; }

TEST(Verdict, FollowsTheGravestFinding) {
  std::vector<Finding> findings = {{.kind = "gap", .message = "A gap.", .advice = "Look."}};
  EXPECT_EQ(summary(verdict_of(findings, 0.996, "Fine.")), "Trust: sound (stability 0.99). Fine.");
  findings.push_back({.kind = "loop", .message = "A loop.", .advice = "Close it.", .doubt = true});
  EXPECT_EQ(summary(verdict_of(findings, kNaN, "Fine.")), "Trust: doubtful. A loop. Close it.");
  findings.push_back({.kind = "no_curve", .message = "None.", .advice = "Stop.", .doubt = true});
  EXPECT_EQ(verdict_of(findings, 1, "Fine.").trust, Trust::kNoCurve);
  EXPECT_EQ(kinds(findings), (std::vector<std::string>{"no_curve", "loop", "gap"}));
}

TEST(Verdict, FindsNoCurveInNoiseOfAnyShape) {
  Random random(3, 0);
  for (const auto& [rows, cols] : {std::pair{30UL, 2UL}, {100UL, 10UL}, {60UL, 40UL}})
    EXPECT_EQ(fit(samples::normal(rows, cols, random)).verdict.trust, Trust::kNoCurve);
}

TEST(Verdict, JudgesAGivenSmoothnessAgainstTheFreeSearchAsDiagnoseDoes) {
  const Matrix spiral = samples::around(samples::spiral, 300, 2, 0.03, 41).points;
  EXPECT_EQ(fit(spiral).verdict.trust, Trust::kSound);
  FitOptions options;
  options.df = 4;
  options.starts = {"pca"};
  const Fit stiff = fit(spiral, options);
  EXPECT_EQ(stiff.verdict.trust, Trust::kDoubtful);
  EXPECT_LT(stiff.verdict.stability, 0.87);
  const Diagnosis diagnosis = diagnose(spiral, {stiff.curve, stiff.penalty, stiff.stop}, options);
  EXPECT_EQ(summary(diagnosis.verdict), summary(stiff.verdict));
}

TEST(Verdict, DoubtsARootInTheMiddleAndNotOneAtAnEnd) {
  const samples::Cloud cloud = samples::around(samples::parabola, 200, 2, 0.04, 40);
  const std::vector<std::size_t> order = sorted_order(cloud.truth);
  FitOptions options;
  options.root = {order[100]};
  const Fit middle = fit(cloud.points, options);
  EXPECT_EQ(middle.verdict.trust, Trust::kDoubtful);
  EXPECT_EQ(middle.findings.at(0).kind, "root_inside");
  options.root = {order[5]};
  EXPECT_EQ(fit(cloud.points, options).verdict.trust, Trust::kSound);
}

TEST(Verdict, CountsNoRowOfWeightZero) {
  Matrix points = arc();
  for (const double x : {-0.2, 0.0, 0.2}) points.append(std::array{x, -2.0});
  const Fit plain = fit(points);
  std::vector<double> weights(points.rows(), 1);
  Random random(4, 0);
  for (int k = 0; k < 4000; ++k) points.append(std::array{random.normal(), random.normal()});
  weights.resize(points.rows());
  FitOptions options;
  options.weights = weights;
  const Fit padded = fit(points, options);
  ASSERT_EQ(kinds(padded.findings), std::vector<std::string>{"outliers"});
  EXPECT_EQ(padded.findings[0].evidence, plain.findings.at(0).evidence);
  EXPECT_EQ(padded.verdict.trust, Trust::kSound);
}

}  // namespace
}  // namespace midline
