// Fits a noisy half circle, and fails unless the curve is about as long as the true one.

#include <cmath>
#include <cstddef>
#include <exception>
#include <iostream>
#include <midline/midline.hpp>
#include <numbers>
#include <random>

int main() try {
  std::mt19937 engine(1);
  std::normal_distribution<double> noise(0, 0.03);
  midline::Matrix points(500, 2);
  for (std::size_t row = 0; row < points.rows(); ++row) {
    const double angle = std::numbers::pi * static_cast<double>(row) / 499;
    points[row][0] = std::cos(angle) + noise(engine);
    points[row][1] = std::sin(angle) + noise(engine);
  }

  const midline::Fit fit = midline::fit(points);
  std::cout << "length " << fit.curve.length() << ", df " << fit.df << ", row 250 at "
            << fit.rows.position[250] << '\n';
  return std::abs(fit.curve.length() - std::numbers::pi) < 0.3 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
