#include "midline/tree_checks.hpp"

#include "convert_tree.h"

using namespace midline;
using namespace midline::r;
using Rcpp::Named;

namespace {

/// The findings and the verdict stay in R.
Lineages from_lineages(const Rcpp::List& given) {
  Lineages found{.tree = from_tree(given["tree"]), .df = copy(given["df"])};
  for (SEXP each : Rcpp::as<Rcpp::List>(given["plausible"])) {
    const Rcpp::List tree(each);
    found.plausible.push_back({from_paths(tree["paths"]), tree["share"], tree["agreement"]});
  }
  return found;
}

LineageOptions options_of(const Rcpp::List& given) {
  LineageOptions options;
  options.clusters = integers(given["codes"]);
  options.weights = numbers(given["weights"]);
  options.missing = missing_policy(given["missing"]);
  options.seed = static_cast<std::uint64_t>(Rcpp::as<double>(given["seed"]));
  options.threads = given["threads"];
  return options;
}

Rcpp::List replicate_list(const TreeReplicate& replicate) {
  return Rcpp::List::create(Named("tree") = tree_list(replicate.tree),
                            Named("offset") = replicate.offset, Named("slope") = replicate.slope);
}

TreeReplicate from_replicate(const Rcpp::List& replicate) {
  return {from_tree(replicate["tree"]), replicate["offset"], replicate["slope"]};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_diagnose_tree(SEXP x, SEXP columns, const Rcpp::List& found) {
  return guarded(columns, [&] {
    const TreeDiagnosis result =
        diagnose(view(x), from_lineages(found), options_of(found), r::poll);
    Rcpp::List trees;
    for (const TreeRefit& refit : result.trees) {
      trees.push_back(Rcpp::List::create(
          Named("tree") = tree_list(refit.tree), Named("share") = refit.share,
          Named("agreement") = refit.agreement, Named("order_agreement") = refit.order_agreement));
    }
    return Rcpp::List::create(Named("trees") = trees,
                              Named("rows_used") = static_cast<int>(result.rows_used));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_bootstrap_tree(SEXP x, SEXP columns, const Rcpp::List& found, int replicates) {
  return guarded(columns, [&] {
    const TreeBootstrap result = bootstrap(view(x), from_lineages(found), options_of(found),
                                           static_cast<std::size_t>(replicates), r::poll);
    Rcpp::List drawn(replicates);
    for (int k = 0; k < replicates; ++k) drawn[k] = replicate_list(result.replicates[k]);
    return Rcpp::List::create(Named("centre") = replicate_list(result.centre),
                              Named("replicates") = drawn);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_tree_interval(const Rcpp::List& bootstrap, SEXP x, SEXP columns, double level,
                        SEXP lineage, const std::string& missing, int threads) {
  return guarded(columns, [&] {
    TreeBootstrap refits{from_tree(bootstrap["tree"]), from_replicate(bootstrap["centre"]), {}};
    for (SEXP replicate : Rcpp::as<Rcpp::List>(bootstrap["replicates"]))
      refits.replicates.push_back(from_replicate(replicate));
    const std::vector<std::size_t> chosen = from_rows(lineage);
    return to_r(interval(refits, view(x), level,
                         chosen.empty() ? std::nullopt : std::optional(chosen[0]),
                         {missing_policy(missing), threads, r::poll}));
  });
}
