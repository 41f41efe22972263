#include "convert.h"

using namespace midline;
using namespace midline::r;
using Rcpp::Named;

namespace {

Fitted from_fit(const Rcpp::List& fit) {
  const auto stop = Rcpp::as<std::string>(fit["stop"]);
  const Stop unfinished = stop == "max_iter" ? Stop::kMaxIterations : Stop::kStalled;
  return {from_curve(fit["curve"]), fit["penalty"],
          stop == "converged" ? Stop::kConverged : unfinished};
}

Rcpp::List refit_list(const std::vector<Refit>& refits) {
  Rcpp::List list;
  for (const Refit& refit : refits) {
    list.push_back(Rcpp::List::create(
        Named("name") = refit.name, Named("group") = static_cast<int>(refit.group),
        Named("penalty") = refit.penalty, Named("df") = refit.df,
        Named("residual") = refit.criterion.residual,
        Named("roughness") = refit.criterion.roughness, Named("total") = refit.criterion.total,
        Named("score") = refit.score, Named("length") = refit.curve.length(),
        Named("path_difference") = refit.path_difference,
        Named("order_agreement") = refit.order_agreement, Named("converged") = refit.converged,
        Named("curve") = to_r(refit.curve)));
  }
  return list;
}

Rcpp::List replicate_list(const Replicate& replicate) {
  return Rcpp::List::create(Named("curve") = to_r(replicate.curve),
                            Named("offset") = replicate.offset, Named("slope") = replicate.slope);
}

Replicate from_replicate(const Rcpp::List& replicate) {
  return {from_curve(replicate["curve"]), replicate["offset"], replicate["slope"]};
}

Bootstrap from_bootstrap(const Rcpp::List& given) {
  const Rcpp::List fit = given["fit"];
  Bootstrap result{from_curve(fit["curve"]), from_replicate(given["centre"]), {}};
  for (SEXP replicate : Rcpp::as<Rcpp::List>(given["replicates"]))
    result.replicates.push_back(from_replicate(replicate));
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_diagnose(SEXP x, SEXP columns, const Rcpp::List& fit, const Rcpp::List& options) {
  return guarded(columns, [&] {
    const Diagnosis result = diagnose(view(x), from_fit(fit), fit_options(options), r::poll);
    return Rcpp::List::create(Named("findings") = to_r(result.findings),
                              Named("starts") = refit_list(result.starts),
                              Named("smoothing") = refit_list(result.smoothing),
                              Named("rows_used") = static_cast<int>(result.rows_used),
                              Named("verdict") = to_r(result.verdict));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_bootstrap(SEXP x, SEXP columns, const Rcpp::List& fit, const Rcpp::List& options,
                    int replicates) {
  return guarded(columns, [&] {
    const Bootstrap result = bootstrap(view(x), from_fit(fit), fit_options(options),
                                       static_cast<std::size_t>(replicates), r::poll);
    Rcpp::List drawn(replicates);
    for (int k = 0; k < replicates; ++k) drawn[k] = replicate_list(result.replicates[k]);
    return Rcpp::List::create(Named("centre") = replicate_list(result.centre),
                              Named("replicates") = drawn);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_interval(const Rcpp::List& bootstrap, SEXP x, SEXP columns, const Rcpp::List& timing,
                   double level, const std::string& missing, int threads) {
  return guarded(columns, [&] {
    return to_r(
        interval(from_bootstrap(bootstrap), view(x), level, placing(timing, missing, threads)));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_band(const Rcpp::List& bootstrap, double level) {
  return guarded(R_NilValue, [&] {
    const Band result = band(from_bootstrap(bootstrap), level);
    return Rcpp::List::create(Named("position") = to_r(result.position),
                              Named("radius") = to_r(result.radius),
                              Named("points") = to_r(result.points));
  });
}
