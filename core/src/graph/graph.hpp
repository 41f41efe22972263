#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

#include "graph/neighbours.hpp"
#include "midline/matrix.hpp"

namespace midline {

/// The links of each node. Every link is listed at both its ends.
using Graph = std::vector<std::vector<Link>>;

/// Nodes that are gathered into connected parts, a link at a time.
class Parts {
 public:
  explicit Parts(std::size_t nodes) : parent_(nodes) {
    std::iota(parent_.begin(), parent_.end(), 0);
  }

  /// One node of the part that holds this one.
  std::size_t find(std::size_t node) {
    while (parent_[node] != node) node = parent_[node] = parent_[parent_[node]];
    return node;
  }
  /// Returns whether they were apart.
  bool join(std::size_t a, std::size_t b);
  /// Each node's part, numbered from 0 in the order of their first nodes.
  std::vector<std::size_t> labels();

 private:
  std::vector<std::size_t> parent_;
};

/// Joins the parts of `graph`, whose nodes are the rows of `points`, by the shortest links that do
/// so. From a graph with no links this makes the minimum spanning tree.
void connect(Graph& graph, const Matrix& points);

/// How many times farther the rows' last neighbours are than those a quarter as many places away,
/// as a median. It is 4 along a line, 2 across a sheet, and nearer to 1 in more dimensions.
double neighbour_growth(const Graph& neighbours);
/// Above this growth, neighbours lie more along a line than across a sheet.
inline constexpr double kInLine = 2.4;
/// Below this, they fill more than a sheet.
inline constexpr double kSheet = 1.8;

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
