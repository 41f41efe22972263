#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace midline {

/// For each lineage, its groups of rows from the root to its leaf.
using Routes = std::vector<std::vector<std::size_t>>;

/// Spans that follow one another, from the root outwards.
using Run = std::vector<std::size_t>;

/// How the spans of a branching spline are joined. Lineages share their first coefficients, so each
/// is as smooth as any spline, and two are exactly one curve until their fork. A span is listed
/// once, however many lineages run along it.
struct Skeleton {
  Routes routes;
  /// The spans of each lineage.
  std::vector<Run> lineages;
  /// For each coefficient, the one before it on its lineages, whose number is lower. The first of a
  /// trunk is its own.
  std::vector<std::size_t> parents;
  /// The coefficients on which each span rests.
  std::vector<std::array<std::size_t, 4>> rows;
  /// The share of the penalty that applies on each span. A fork is a real corner, so it has less.
  std::vector<double> firmness;
  /// For each group, how far from the start the lineages part that have it as their last in common.
  std::vector<double> forks;
  /// For each group, the runs on which its rows may lie.
  std::vector<std::vector<Run>> windows;
};

}  // namespace midline
