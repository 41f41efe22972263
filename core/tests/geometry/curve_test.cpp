#include <gtest/gtest.h>

#include "geometry/roughness.hpp"
#include "geometry/spline.hpp"
#include "midline/midline.hpp"
#include "samples.hpp"

namespace midline {
namespace {

template <typename Shape>
Matrix points_on(Shape shape, std::size_t steps) {
  Matrix points;
  for (std::size_t k = 0; k <= steps; ++k) {
    const auto [x, y] = shape(real(k) / real(steps));
    points.append(std::array{x, y});
  }
  return points;
}

TEST(Curve, MeasuresACircle) {
  const Curve circle = Curve::spline(points_on(samples::circle, 100), true);
  EXPECT_NEAR(circle.length(), 2 * std::numbers::pi, 1e-6);
  EXPECT_NEAR(circle.roughness(), 2 * std::numbers::pi, 1e-5);
  const std::array position = {1.0 + circle.length()};
  EXPECT_NEAR(circle.at(position)[0][1], std::sin(1.0), 1e-6);
  EXPECT_NEAR(circle.tangent(position)[0][1], std::cos(1.0), 1e-5);
  EXPECT_NEAR(circle.curvature(position)[0], 1, 1e-3);
}

TEST(Curve, MeasuresAParabola) {
  const Curve parabola = Curve::spline(points_on(samples::parabola, 400));
  EXPECT_NEAR(parabola.length(), std::sqrt(5.0) + std::asinh(2.0) / 2, 1e-7);
  EXPECT_NEAR(parabola.roughness(), 88 / (15 * std::sqrt(5.0)), 1e-3);
}

TEST(Curve, HasInfiniteRoughnessOnlyAtACorner) {
  EXPECT_EQ(Curve::polyline(Matrix(2, {0, 0, 1, 1, 1, 1, 3, 3})).roughness(), 0);
  EXPECT_EQ(Curve::polyline(Matrix(2, {0, 0, 1, 1, 3, 2})).roughness(), kInfinity);
}

TEST(Curve, RefusesInconsistentData) {
  const CurveData good = Curve::spline(points_on(samples::parabola, 5)).data();
  const std::vector<void (*)(CurveData&)> faults = {
      [](CurveData& data) { data.degree = 2; },
      [](CurveData& data) { data.closed = true; },
      [](CurveData& data) { data.centre.pop_back(); },
      [](CurveData& data) { data.scale[0] = 0; },
      [](CurveData& data) { data.cutoff = {-1}; },
      [](CurveData& data) { data.points[1][0] = kNaN; },
      [](CurveData& data) { data.points.append(data.centre); },
      [](CurveData& data) { scale_by(data.points.values(), 0); }};
  for (const auto fault : faults) {
    CurveData data = good;
    fault(data);
    EXPECT_THROW(Curve{data}, InputError);
  }
}

TEST(Roughness, GradientMatchesFiniteDifferences) {
  Random random(5, 0);
  const Path path = Spline{samples::random_walk(6, 3, random)}.path();
  std::vector<double> coefficients;
  for (std::size_t piece = 0; piece < path.pieces(); ++piece) {
    coefficients.insert(coefficients.end(), path.coefficients(piece).begin(),
                        path.coefficients(piece).end());
  }
  std::vector<double> gradient(coefficients.size());
  add_roughness_gradient(path, 1, gradient);
  for (std::size_t k = 0; k < gradient.size(); ++k) {
    const auto nudged = [&](double by) {
      std::vector<double> changed = coefficients;
      changed[k] += by;
      return roughness(Path(changed, 3, false));
    };
    EXPECT_NEAR(gradient[k], (nudged(1e-6) - nudged(-1e-6)) / 2e-6,
                1e-5 * (1 + std::abs(gradient[k])));
  }
}

TEST(Path, MeasuresAPieceThatTurnsBack) {
  const Path path({0.09, -0.6, 1, 0}, 1, false);  // (tau - 0.3)^2
  EXPECT_NEAR(path.length(), square(1.3) + square(0.7), 1e-5);
  for (const double tau : {0.2, 0.35, 0.5})
    EXPECT_NEAR(path.place(path.position({0, tau})).tau, tau, 1e-9);
}

}  // namespace
}  // namespace midline
