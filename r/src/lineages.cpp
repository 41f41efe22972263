#include "midline/lineages.hpp"

#include "convert.h"

using namespace midline;
using namespace midline::r;
using Rcpp::Named;

namespace {

/// The R code has replaced the labels by their indices from 1.
Tree from_tree(const Rcpp::List& tree) {
  TreeData data;
  for (SEXP path : Rcpp::as<Rcpp::List>(tree["paths"])) data.paths.push_back(from_rows(path));
  for (SEXP curve : Rcpp::as<Rcpp::List>(tree["curves"])) data.curves.push_back(from_curve(curve));
  const auto source = from_rows(tree["source"]);
  const auto target = from_rows(tree["target"]);
  const auto support = Rcpp::as<std::vector<double>>(tree["support"]);
  for (std::size_t k = 0; k < source.size(); ++k)
    data.edges.push_back({source[k], target.at(k), support.at(k)});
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
  Rcpp::List paths;
  Rcpp::List curves;
  for (const auto& path : data.paths) paths.push_back(to_rows(path));
  for (const Curve& curve : data.curves) curves.push_back(to_r(curve));
  return Rcpp::List::create(Named("paths") = paths, Named("curves") = curves,
                            Named("edges") = edge_list(data.edges), Named("blur") = data.blur,
                            Named("islands") = to_r(data.islands),
                            Named("version") = tree.file_version());
}

Rcpp::List assignment_list(const Assignment& rows) {
  return Rcpp::List::create(
      Named("position") = to_r(rows.position), Named("weights") = to_r(rows.weights),
      Named("mean_position") = to_r(rows.mean_position), Named("distance") = to_r(rows.distance),
      Named("outlier") = Rcpp::LogicalVector(rows.outlier.begin(), rows.outlier.end()));
}

LineageOptions lineage_options(const Rcpp::List& given) {
  LineageOptions options;
  options.clusters = integers(given["codes"]);
  options.labels = Rcpp::as<std::vector<std::string>>(given["labels"]);
  options.root_label = optional<std::string>(given["root_label"]);
  options.root_rows = from_rows(given["root_rows"]);
  options.other_roots = Rcpp::as<std::vector<std::string>>(given["other_roots"]);
  options.weights = numbers(given["weights"]);
  options.ends = Rcpp::as<std::vector<std::string>>(given["ends"]);
  options.df = optional<double>(given["df"]);
  options.standardize = given["standardize"];
  options.missing = missing_policy(given["missing"]);
  options.resamples = static_cast<std::size_t>(Rcpp::as<double>(given["resamples"]));
  options.seed = static_cast<std::uint64_t>(Rcpp::as<double>(given["seed"]));
  options.threads = given["threads"];
  return options;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
int core_most_clusters() { return kMostClusters; }

// [[Rcpp::export(rng = false)]]
SEXP core_lineages(SEXP x, SEXP columns, const Rcpp::List& options) {
  return guarded(columns, [&] {
    const Lineages result = lineages(view(x), lineage_options(options), r::poll);
    return Rcpp::List::create(
        Named("tree") = tree_list(result.tree), Named("rows") = assignment_list(result.rows),
        Named("codes") = result.clusters, Named("labels") = result.labels,
        Named("centres") = to_r(result.centres), Named("rivals") = edge_list(result.rivals),
        Named("df") = to_r(result.df), Named("converged") = result.converged,
        Named("findings") = to_r(result.findings), Named("warnings") = result.warnings,
        Named("verdict") = to_r(result.verdict));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_tree(const Rcpp::List& tree) {
  return guarded(R_NilValue, [&] { return tree_list(from_tree(tree)); });
}

// [[Rcpp::export(rng = false)]]
SEXP core_shared_length(const Rcpp::List& tree, int first, int second) {
  return guarded(R_NilValue,
                 [&] { return Rcpp::wrap(from_tree(tree).shared_length(first - 1, second - 1)); });
}

// [[Rcpp::export(rng = false)]]
SEXP core_assign(const Rcpp::List& tree, SEXP x, SEXP columns, const std::string& missing,
                 int threads) {
  return guarded(columns, [&] {
    return assignment_list(
        from_tree(tree).project(view(x), {missing_policy(missing), threads, r::poll}));
  });
}
