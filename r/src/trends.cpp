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

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_trends(SEXP position, SEXP features, bool transposed, SEXP names, SEXP weights, SEXP df,
                 SEXP period, int threads) {
  return guarded(names, [&] {
    const TrendOptions options{numbers(weights), optional<double>(df), optional<double>(period),
                               threads};
    const Trends found =
        trends(numbers(position), view_features(features, transposed), options, r::poll);
    return Rcpp::List::create(
        Named("statistic") = to_r(found.statistic), Named("p_value") = to_r(found.p_value),
        Named("q_value") = to_r(found.q_value), Named("log10_p") = to_r(found.log10_p),
        Named("effect") = to_r(found.effect), Named("amplitude") = to_r(found.amplitude),
        Named("peak") = to_r(found.peak), Named("grid") = to_r(found.grid),
        Named("coefficients") = to_r(found.coefficients), Named("df") = found.df,
        Named("rows_used") = static_cast<int>(found.rows_used));
  });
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
    const EmbedOptions options{Rf_isNull(weights) ? MatrixView() : view(weights),
                               optional<double>(df), optional<double>(period)};
    Rcpp::List curves;
    for (const Matrix& vertices : embed(view(position), view(coordinates), options, r::poll))
      curves.push_back(to_r(vertices));
    return curves;
  });
}
