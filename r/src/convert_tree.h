#pragma once

#include "convert.h"

/// Conversions of trees. In R's values, the labels have been replaced by their indices from 1.
namespace midline::r {

std::vector<std::vector<std::size_t>> from_paths(const Rcpp::List& paths);
std::vector<Edge> from_edges(const Rcpp::List& edges);
Tree from_tree(const Rcpp::List& tree);

Rcpp::List path_list(const std::vector<std::vector<std::size_t>>& paths);
Rcpp::List edge_list(const std::vector<Edge>& edges);
Rcpp::List tree_list(const Tree& tree);

}  // namespace midline::r
