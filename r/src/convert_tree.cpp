#include "convert_tree.h"

#include <utility>

namespace midline::r {

using Rcpp::Named;

std::vector<std::vector<std::size_t>> from_paths(const Rcpp::List& paths) {
  std::vector<std::vector<std::size_t>> result;
  for (SEXP path : paths) result.push_back(from_rows(path));
  return result;
}

Rcpp::List path_list(const std::vector<std::vector<std::size_t>>& paths) {
  Rcpp::List list;
  for (const auto& path : paths) list.push_back(to_rows(path));
  return list;
}

std::vector<Edge> from_edges(const Rcpp::List& edges) {
  const auto source = from_rows(edges["source"]);
  const auto target = from_rows(edges["target"]);
  const auto support = Rcpp::as<std::vector<double>>(edges["support"]);
  std::vector<Edge> result(source.size());
  for (std::size_t k = 0; k < source.size(); ++k)
    result[k] = {source[k], target.at(k), support.at(k)};
  return result;
}

Tree from_tree(const Rcpp::List& tree) {
  TreeData data;
  data.paths = from_paths(tree["paths"]);
  for (SEXP curve : Rcpp::as<Rcpp::List>(tree["curves"])) data.curves.push_back(from_curve(curve));
  data.edges = from_edges(tree);
  data.blur = tree["blur"];
  if (const auto islands = optional<Rcpp::NumericMatrix>(tree["islands"]))
    data.islands = view(*islands).copy();
  return Tree(std::move(data));
}

Rcpp::List edge_list(const std::vector<Edge>& edges) {
  std::vector<std::size_t> source;
  std::vector<std::size_t> target;
  std::vector<double> support;
  for (const Edge& edge : edges) {
    source.push_back(edge.from);
    target.push_back(edge.to);
    support.push_back(edge.support);
  }
  return Rcpp::List::create(Named("source") = to_rows(source), Named("target") = to_rows(target),
                            Named("support") = to_r(support));
}

Rcpp::List tree_list(const Tree& tree) {
  const TreeData& data = tree.data();
  Rcpp::List curves;
  for (const Curve& curve : data.curves) curves.push_back(to_r(curve));
  return Rcpp::List::create(Named("paths") = path_list(data.paths), Named("curves") = curves,
                            Named("edges") = edge_list(data.edges), Named("blur") = data.blur,
                            Named("islands") = to_r(data.islands));
}

}  // namespace midline::r
