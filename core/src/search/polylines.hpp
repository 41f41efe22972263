#pragma once

#include <cstddef>
#include <vector>

#include "search/search_sample.hpp"
#include "support/random.hpp"

// Ways of drawing a first polyline through a sample.

namespace midline {

/// The rows that one start is drawn through.
struct Subset {
  std::vector<std::size_t> rows;
  Matrix points;
  std::vector<double> weights;
};

/// Trimming leaves out the rows that are farthest from their fifth neighbour. That sheds outliers,
/// but also a sparse tail, so starts are tried both ways.
Subset rows_to_draw_through(const SearchSample& sample, bool trimmed);

/// The first component, or on a loop the ellipse in the first two.
Matrix component_start(const Subset& subset, bool closed);

Matrix cluster_centres(const Subset& subset, std::size_t count, Random random);

/// The means of small groups of neighbours. Each row that no group has yet reached begins one,
/// which reaches its `reach` nearest rows. No group is wider than that, so strands that the rows'
/// neighbours tell apart are not mixed.
Matrix local_means(const SearchSample& sample, const Subset& subset, std::size_t reach);

/// A short path or loop through the centres, which ends at the pins.
Matrix tour_of(Matrix centres, bool closed, const Pins& pins);

/// The longest path in the spanning tree of the centres.
Matrix tree_start(const Matrix& centres);

/// Means of the rows in even slices of a coordinate along their neighbour graph.
Matrix graph_start(const SearchSample& sample, const Subset& subset, bool closed);

/// Turns an open polyline so that its ends face the pins, and joins it to them.
Matrix joined_to_pins(Matrix vertices, const Pins& pins);

}  // namespace midline
