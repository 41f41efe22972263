#include "convert.h"

using namespace midline;
using namespace midline::r;
using Rcpp::Named;

namespace {

const char* name(Stage stage) {
  if (stage == Stage::kSearch) return "search";
  return stage == Stage::kSmoothness ? "smoothness" : "descent";
}

const char* name(Stop stop) {
  if (stop == Stop::kConverged) return "converged";
  return stop == Stop::kMaxIterations ? "max_iter" : "stalled";
}

Rcpp::List step_list(const Step& step) {
  return Rcpp::List::create(Named("stage") = name(step.stage), Named("start") = step.start,
                            Named("iteration") = step.iteration, Named("fraction") = step.fraction,
                            Named("curve") = to_r(step.curve));
}

Rcpp::List candidate_list(const std::vector<Candidate>& candidates) {
  Rcpp::List list;
  for (const Candidate& candidate : candidates) {
    list.push_back(Rcpp::List::create(
        Named("name") = candidate.name, Named("curve") = to_r(candidate.curve),
        Named("df") = candidate.df, Named("residual") = candidate.criterion.residual,
        Named("roughness") = candidate.criterion.roughness,
        Named("total") = candidate.criterion.total, Named("score") = candidate.score,
        Named("converged") = candidate.converged,
        Named("dropped_early") = candidate.dropped_early));
  }
  return list;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_fit(SEXP x, SEXP columns, const Rcpp::List& options, SEXP on_step) {
  return guarded(columns, [&] {
    Observer observer{.step = {}, .poll = r::poll};
    if (!Rf_isNull(on_step))
      observer.step = [call = Rcpp::Function(on_step)](const Step& step) { call(step_list(step)); };
    const Fit result = fit(view(x), fit_options(options), observer);
    return Rcpp::List::create(
        Named("curve") = to_r(result.curve), Named("rows") = to_r(result.rows),
        Named("df") = result.df, Named("penalty") = result.penalty,
        Named("criterion") = to_r(result.criterion), Named("trace") = to_r(result.trace),
        Named("stop") = name(result.stop), Named("variance_explained") = result.variance_explained,
        Named("start") = result.start, Named("candidates") = candidate_list(result.candidates),
        Named("warnings") = result.warnings, Named("findings") = to_r(result.findings),
        Named("verdict") = to_r(result.verdict));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_criterion(SEXP x, SEXP columns, const Rcpp::List& curve, double penalty, SEXP weights,
                    const std::string& missing, int threads) {
  return guarded(columns, [&] {
    return to_r(criterion(view(x), from_curve(curve), penalty, numbers(weights),
                          {missing_policy(missing), threads, r::poll}));
  });
}
