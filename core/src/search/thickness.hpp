#pragma once

#include <span>

#include "search/route.hpp"

namespace midline {

/// The standard deviation of a route's residuals in their widest direction, raised for its degrees
/// of freedom. It is taken on the inliers of `holder`, so that two routes can be compared on the
/// same rows.
double thickness(const Route& route, const Route& holder, std::span<const double> weights);

/// How many times thinner the cloud is about `route` than about each rival. A dense stretch counts
/// little more than a sparse one. No route is thinner than its steps from row to row allow the rows
/// to show, so one that only hops between clumps of replicates thins nothing.
std::vector<double> thinnings(const Route& route, std::span<const Route* const> rivals,
                              const SearchSample& sample);

/// The correlation between the residuals of neighbours along the curve. Noise leaves about none,
/// and a bend that the curve cuts off leaves much.
double serial_correlation(const Estimate& estimate);
/// Residuals have structure above this correlation. The meanders and coils of benchmarks/hard.py
/// leave 0.3 to 0.9 while they are cut off, and up to 0.15 once they are traced.
inline constexpr double kStructured = 0.25;

}  // namespace midline
