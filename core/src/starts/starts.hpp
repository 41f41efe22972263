#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/neighbours.hpp"
#include "geometry/path.hpp"
#include "midline/matrix.hpp"
#include "smoothing/smoother.hpp"

namespace midline {

inline constexpr std::array<std::string_view, 5> kStartFamilies = {"pca", "clusters", "tree",
                                                                   "graph", "perturbed"};

/// A start that is yet to be drawn, so that each can be drawn on the thread that fits it.
struct Recipe {
  std::string name;
  std::function<Matrix()> vertices;
};

/// What the starts are drawn through. The columns are principal components, the widest first.
struct Terrain {
  const Matrix& points;
  std::span<const double> weights;
  const std::vector<std::vector<Link>>& neighbours;
  bool closed;
  const Pins& pins;
  std::uint64_t seed;
};

/// The starts of one of the kStartFamilies, other than "perturbed". They refer to `terrain`.
std::vector<Recipe> family_starts(std::string_view family, const Terrain& terrain);

/// Variations on a fitted curve that has about `df` degrees of freedom, and rows scattered `width`
/// about it. They refer to `terrain` and `path`.
std::vector<Recipe> perturbed_starts(const Terrain& terrain, const Path& path, double df,
                                     double width);

/// Turns an open polyline so that its ends face the pins, and joins it to them.
Matrix joined_to_pins(Matrix vertices, const Pins& pins);

}  // namespace midline
