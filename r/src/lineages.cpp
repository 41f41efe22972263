#include "midline/lineages.hpp"

#include "convert_tree.h"

using namespace midline;
using namespace midline::r;
using Rcpp::Named;

namespace {

Rcpp::List plausible_list(const std::vector<PlausibleTree>& trees) {
  Rcpp::List list;
  for (const PlausibleTree& tree : trees) {
    list.push_back(Rcpp::List::create(Named("paths") = path_list(tree.paths),
                                      Named("share") = tree.share,
                                      Named("agreement") = tree.agreement));
  }
  return list;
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
  options.time = numbers(given["time"]);
  options.lonlat = from_lonlat(given["lonlat"]);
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
        Named("verdict") = to_r(result.verdict),
        Named("plausible") = plausible_list(result.plausible));
  });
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
