#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "midline/curve.hpp"
#include "support/random.hpp"

// What the bootstraps of a curve and of a tree share.

namespace midline {

/// A row that moves by more than this share of the length has jumped to another part, and says
/// nothing of how two curves line up.
inline constexpr double kJump = 0.25;

void check_replicates(std::size_t replicates);
void check_level(double level, std::size_t replicates);

Random replicate_stream(std::uint64_t seed, std::size_t replicate);

/// An exponential weight (Rubin's Bayesian bootstrap), so that no replicate loses a sparse stretch
/// altogether. A row that stands for many others varies as their mean would.
double random_weight(Random& random, double stands_for);

/// Maps a replicate's positions to the fit's.
struct Alignment {
  double offset;
  double slope;
};

/// By least squares. `slope` is kept if it is `fixed`, or if the positions do not rise together.
Alignment align(std::vector<double> from, std::span<const double> to, double slope,
                bool fixed = false);

/// Some rows' fitted positions, and for each row how far each replicate moves it.
struct Moves {
  std::vector<double> own;
  Matrix by_replicate;
};

/// The middle `level` of each row's moves, about its position, and within `length` if given.
/// `moves_of` takes a block of rows, and the number of its first.
Matrix intervals(MatrixView points, double level, std::size_t replicates,
                 std::optional<double> length, const ProjectOptions& options,
                 const std::function<Moves(MatrixView, std::size_t)>& moves_of);

}  // namespace midline
