#include "convert.h"

using namespace midline;
using namespace midline::r;

// [[Rcpp::export(rng = false)]]
SEXP core_curve_through(SEXP points, SEXP columns, bool smooth, bool closed) {
  return guarded(columns, [&] {
    return to_r(smooth ? Curve::spline(view(points), closed)
                       : Curve::polyline(view(points), closed));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_vertices(const Rcpp::List& curve) {
  return guarded(R_NilValue, [&] { return to_r(from_curve(curve).vertices()); });
}

// [[Rcpp::export(rng = false)]]
SEXP core_at(const Rcpp::List& curve, SEXP position) {
  return guarded(R_NilValue, [&] { return to_r(from_curve(curve).at(numbers(position))); });
}

// [[Rcpp::export(rng = false)]]
SEXP core_tangent(const Rcpp::List& curve, SEXP position) {
  return guarded(R_NilValue, [&] { return to_r(from_curve(curve).tangent(numbers(position))); });
}

// [[Rcpp::export(rng = false)]]
SEXP core_curvature(const Rcpp::List& curve, SEXP position) {
  return guarded(R_NilValue, [&] { return to_r(from_curve(curve).curvature(numbers(position))); });
}

// [[Rcpp::export(rng = false)]]
SEXP core_project(const Rcpp::List& curve, SEXP x, SEXP columns, const Rcpp::List& timing,
                  const std::string& missing, int threads) {
  return guarded(columns, [&] {
    return to_r(from_curve(curve).project(view(x), placing(timing, missing, threads)));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_profile(const Rcpp::List& curve, SEXP position, SEXP distance, SEXP weights, int count) {
  return guarded(R_NilValue, [&] {
    using Rcpp::Named;
    const Profile found = profile(from_curve(curve), numbers(position), numbers(distance),
                                  numbers(weights), static_cast<std::size_t>(count));
    return Rcpp::List::create(
        Named("position") = to_r(found.position), Named("points") = to_r(found.points),
        Named("curvature") = to_r(found.curvature), Named("width") = to_r(found.width),
        Named("density") = to_r(found.density));
  });
}
