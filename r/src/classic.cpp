#include "convert.h"

using namespace midline;
using namespace midline::r;
using Rcpp::Named;

namespace {

classic::SmoothSpline spline_from(const Rcpp::List& given) {
  return {.df = optional<double>(given["df"]),
          .spar = optional<double>(given["spar"]),
          .lambda = optional<double>(given["lambda"]),
          .weights = numbers(given["weights"]),
          .cv = given["cv"],
          .df_offset = given["df_offset"],
          .penalty = given["penalty"],
          .all_knots = given["all_knots"],
          .nknots = optional<std::size_t>(given["nknots"]),
          .tol = optional<double>(given["tol"])};
}

template <typename Lowess>
Lowess lowess_from(const Rcpp::List& given) {
  return {.f = given["f"], .iter = given["iter"], .delta = optional<double>(given["delta"])};
}

classic::Smoother smoother_from(SEXP smoother) {
  if (Rf_isFunction(smoother)) {
    return [call = Rcpp::Function(smoother)](std::span<const double> lambda,
                                             std::span<const double> column) {
      return Rcpp::as<std::vector<double>>(call(to_r(lambda), to_r(column)));
    };
  }
  const Rcpp::List given(smoother);
  const auto name = Rcpp::as<std::string>(given["name"]);
  if (name == "smooth_spline") return spline_from(given);
  if (name == "lowess") return lowess_from<classic::Lowess>(given);
  return lowess_from<classic::PeriodicLowess>(given);
}

classic::Start start_from(SEXP start) {
  if (Rf_isNull(start)) return {};
  if (Rf_isMatrix(start)) return view(start).copy();
  const Rcpp::List given(start);
  return classic::Projection{.s = view(given["s"]).copy(),
                             .ord = from_rows(given["ord"]),
                             .lambda = copy(given["lambda"]),
                             .dist = given["dist"]};
}

classic::Model model_from(const Rcpp::List& given) {
  const Rcpp::NumericMatrix points = given["points"];
  return {.degree = given["degree"],
          .centre = copy(given["centre"]),
          .points = view(points).copy(),
          .places = copy(given["places"]),
          .lambda = copy(given["lambda"])};
}

Rcpp::List model_list(const classic::Model& model) {
  return Rcpp::List::create(Named("degree") = model.degree, Named("centre") = to_r(model.centre),
                            Named("points") = to_r(model.points),
                            Named("places") = to_r(model.places),
                            Named("lambda") = to_r(model.lambda));
}

/// Named here, since naming the feet in R would copy them.
Rcpp::List projection_list(const classic::Projection& rows, SEXP x) {
  Rcpp::NumericMatrix s = to_r(rows.s);
  Rcpp::NumericVector lambda = to_r(rows.lambda);
  Rcpp::NumericVector dist_ind = to_r(rows.dist_ind);
  SEXP dimnames = Rf_getAttrib(x, R_DimNamesSymbol);
  if (!Rf_isNull(dimnames)) {
    s.attr("dimnames") = dimnames;
    lambda.attr("names") = VECTOR_ELT(dimnames, 0);
    if (!rows.dist_ind.empty()) dist_ind.attr("names") = VECTOR_ELT(dimnames, 0);
  }
  return Rcpp::List::create(Named("s") = s, Named("ord") = to_rows(rows.ord),
                            Named("lambda") = lambda, Named("dist_ind") = dist_ind,
                            Named("dist") = rows.dist);
}

classic::Observer observer_from(SEXP on_trace, SEXP on_step) {
  classic::Observer observer;
  if (!Rf_isNull(on_trace)) {
    observer.trace = [call = Rcpp::Function(on_trace)](int iteration, double dist) {
      call(iteration, dist);
    };
  }
  if (!Rf_isNull(on_step)) {
    observer.step = [call = Rcpp::Function(on_step)](const classic::Step& step) {
      if (step.iteration > 0)
        call(to_r(step.previous_lambda), to_r(step.smoothed), to_r(step.approximation));
    };
  }
  return observer;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_principal_curve(SEXP x, SEXP columns, const Rcpp::List& given, SEXP on_trace,
                          SEXP on_step, int threads) {
  return guarded(columns, [&] {
    const classic::Options options{.start = start_from(given["start"]),
                                   .thresh = given["thresh"],
                                   .maxit = given["maxit"],
                                   .stretch = given["stretch"],
                                   .smoother = smoother_from(given["smoother"]),
                                   .approx_points = Rcpp::as<std::size_t>(given["approx_points"]),
                                   .textbook = given["textbook"]};
    const classic::Result result = classic::principal_curve(
        view(x), options, observer_from(on_trace, on_step), {threads, r::poll});
    return Rcpp::List::create(
        Named("rows") = projection_list(result, x), Named("converged") = result.converged,
        Named("num_iterations") = result.num_iterations, Named("model") = model_list(result.model),
        Named("warnings") = result.warnings);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_project_to_curve(SEXP x, SEXP columns, SEXP s, double stretch, int threads) {
  return guarded(columns, [&] {
    return projection_list(classic::project_to_curve(view(x), view(s), stretch, {threads, r::poll}),
                           x);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_classic_predict(const Rcpp::List& model, SEXP x, SEXP columns, int threads) {
  return guarded(columns, [&] {
    return projection_list(classic::predict(model_from(model), view(x), {threads, r::poll}), x);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_start_circle(SEXP x, SEXP columns) {
  return guarded(columns, [&] {
    return projection_list(classic::start_circle(view(x), {0, r::poll}), x);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_smooth(SEXP lambda, SEXP column, SEXP smoother) {
  return guarded(R_NilValue, [&] {
    const classic::Smoothed result =
        classic::smooth(numbers(lambda), view(column), smoother_from(smoother), {0, r::poll});
    return Rcpp::List::create(Named("values") = to_r(result.values.values()),
                              Named("warnings") = result.warnings);
  });
}
