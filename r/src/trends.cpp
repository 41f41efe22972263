#include "midline/trends.hpp"

#include "convert.h"

using namespace midline;
using namespace midline::r;
using Rcpp::Named;

namespace {

/// A transposed matrix is read in place, with its strides or its compressed side exchanged.
Features view_features(SEXP features, bool transposed) {
  if (Rf_isMatrix(features)) {
    const MatrixView dense = view(features);
    if (!transposed) return dense;
    return MatrixView(REAL_RO(features), dense.cols(), dense.rows(), Rf_nrows(features), 1);
  }
  const Rcpp::S4 sparse(features);
  const bool by_row = sparse.hasSlot("j");
  const auto shape = Rcpp::as<std::vector<std::size_t>>(sparse.slot("Dim"));
  return SparseView{.rows = shape.at(transposed ? 1 : 0),
                    .cols = shape.at(transposed ? 0 : 1),
                    .by_row = by_row != transposed,
                    .offsets = integers(sparse.slot("p")),
                    .indices = integers(sparse.slot(by_row ? "j" : "i")),
                    .values = numbers(sparse.slot("x"))};
}

MatrixView view_or_empty(SEXP matrix) { return Rf_isNull(matrix) ? MatrixView() : view(matrix); }

// `study` is what new_study() gives.
Features features_in(const Rcpp::List& study) {
  const Rcpp::List features = study["features"];
  return view_features(features["matrix"], features["transposed"]);
}

Sides sides_in(const Rcpp::List& study) {
  return {view(study["position"]), view_or_empty(study["weights"]), integers(study["groups"]),
          strings(study["called"])};
}

TrendOptions options_in(const Rcpp::List& study) {
  TrendOptions options{.df = optional<double>(study["df"]),
                       .period = optional<double>(study["period"]),
                       .threads = study["threads"],
                       .depth = numbers(study["depth"]),
                       .samples = integers(study["samples"]),
                       .tested = from_rows(study["tested"])};
  if (!Rf_isNull(study["fitted_to"])) options.fitted_to = from_rows(study["fitted_to"]);
  for (const Rcpp::List covariate : Rcpp::as<Rcpp::List>(study["covariates"])) {
    options.covariates.push_back({strings(covariate["name"]).at(0),
                                  numbers(field(covariate, "numbers")),
                                  integers(field(covariate, "labels"))});
  }
  return options;
}

Rcpp::List fields_of(const Evidence& found) {
  return Rcpp::List::create(
      Named("statistic") = to_r(found.statistic), Named("p_value") = to_r(found.p_value),
      Named("q_value") = to_r(found.q_value), Named("log10_p") = to_r(found.log10_p),
      Named("rows_used") = static_cast<int>(found.rows_used),
      Named("cross_fitted") = static_cast<int>(found.cross_fitted),
      Named("ranks_only") = found.ranks_only);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_trends(const Rcpp::List& study, SEXP names) {
  return guarded(names, [&] {
    Rcpp::List each;
    for (const Trends& found :
         trends(sides_in(study), features_in(study), options_in(study), r::poll)) {
      Rcpp::List fields = fields_of(found);
      fields.push_back(to_r(found.effect), "effect");
      fields.push_back(to_r(found.amplitude), "amplitude");
      fields.push_back(to_r(found.peak), "peak");
      fields.push_back(to_r(found.grid), "grid");
      fields.push_back(to_r(found.coefficients), "coefficients");
      fields.push_back(to_r(found.standard_error), "standard_error");
      fields.push_back(found.df, "df");
      fields.push_back(found.error_df, "error_df");
      each.push_back(fields);
    }
    return each;
  });
}

// The sides in `higher` and `lower` count from 0.
// [[Rcpp::export(rng = false)]]
SEXP core_compare(const Rcpp::List& study, SEXP names, const std::string& where) {
  return guarded(names, [&] {
    const Comparison found = compare(sides_in(study), features_in(study), where_named(where),
                                     options_in(study), r::poll);
    Rcpp::List fields = fields_of(found);
    fields.push_back(to_r(found.effect), "effect");
    fields.push_back(to_r(found.levels), "levels");
    fields.push_back(Rcpp::IntegerVector(found.higher.begin(), found.higher.end()), "higher");
    fields.push_back(Rcpp::IntegerVector(found.lower.begin(), found.lower.end()), "lower");
    return fields;
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_depth_of(SEXP features, bool transposed, int threads) {
  return guarded(R_NilValue,
                 [&] { return to_r(depth_of(view_features(features, transposed), threads)); });
}

// [[Rcpp::export(rng = false)]]
SEXP core_band_factor(double level, double error_df) {
  return guarded(R_NilValue, [&] { return Rcpp::wrap(band_factor(level, error_df)); });
}

// [[Rcpp::export(rng = false)]]
SEXP core_trends_at(double from, double to, bool periodic, const Rcpp::NumericMatrix& coefficients,
                    SEXP position) {
  return guarded(R_NilValue, [&] {
    return to_r(trends_at({from, to, periodic}, view(coefficients), numbers(position)));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_embed(SEXP position, SEXP coordinates, SEXP columns, SEXP weights, SEXP df, SEXP period) {
  return guarded(columns, [&] {
    const EmbedOptions options{view_or_empty(weights), optional<double>(df),
                               optional<double>(period)};
    Rcpp::List curves;
    for (const Matrix& vertices : embed(view(position), view(coordinates), options, r::poll))
      curves.push_back(to_r(vertices));
    return curves;
  });
}
