#pragma once

#include <cstddef>
#include <vector>

#include "data/neighbours.hpp"
#include "midline/matrix.hpp"

namespace midline {

/// The links of each node. Every link is listed at both its ends.
using Graph = std::vector<std::vector<Link>>;

/// Joins the parts of `graph`, whose nodes are the rows of `points`, by the shortest links that do
/// so. From a graph with no links this makes the minimum spanning tree.
void connect(Graph& graph, const Matrix& points);

struct ShortestPaths {
  std::vector<double> distance;
  /// The next node on the way back to the source, which is its own.
  std::vector<std::size_t> previous;
};

ShortestPaths shortest_paths(const Graph& graph, std::size_t source);

/// The nodes on the longest path in a tree.
std::vector<std::size_t> longest_path(const Graph& tree);

/// A coordinate that runs along a connected graph, in units of length: from one far end to the
/// other, or once round. It starts at 0.
std::vector<double> graph_coordinate(const Graph& graph, bool closed);

}  // namespace midline
