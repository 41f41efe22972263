#pragma once

#include <Rcpp/Lightest>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "midline/midline.hpp"

/// Conversions between R's values and the core's. The R code has checked types and shapes. A view
/// or a span lasts only as long as the R value that it reads.
namespace midline::r {

MatrixView view(SEXP matrix);
/// Empty for NULL.
std::span<const double> numbers(SEXP vector);
/// Empty for NULL.
std::span<const std::int32_t> integers(SEXP vector);
std::vector<double> copy(SEXP vector);
/// Rows from 1 become rows from 0. Empty for NULL.
std::vector<std::size_t> from_rows(SEXP rows);
using Strings = std::vector<std::string>;
/// In UTF-8. Empty for NULL.
Strings strings(SEXP vector);
Rcpp::String utf8(const std::string& text);
Rcpp::CharacterVector utf8(const Strings& texts);
/// `values` has NA for a label that is text, or is NULL if all are.
std::vector<Label> from_labels(SEXP text, SEXP values);
Loss loss_named(const std::string& name);
Missing missing_policy(const std::string& name);
Curve from_curve(const Rcpp::List& curve);
Verdict from_verdict(const Rcpp::List& verdict);
/// The two columns from 1, or NULL.
std::optional<LonLat> from_lonlat(SEXP columns);
/// NULL if it is absent, as in what an earlier midline saved.
SEXP field(const Rcpp::List& list, const char* name);
/// `timing` has the `time` and `passes`, if there are any.
ProjectOptions placing(const Rcpp::List& timing, const std::string& missing, int threads);
FitOptions fit_options(const Rcpp::List& given);

template <typename T>
std::optional<T> optional(SEXP value) {
  if (Rf_isNull(value)) return {};
  return Rcpp::as<T>(value);
}

Rcpp::NumericVector to_r(std::span<const double> values);
Rcpp::NumericMatrix to_r(const Matrix& matrix);
Rcpp::List to_r(const Curve& curve);
Rcpp::List to_r(const Projection& rows);
Rcpp::List to_r(const Criterion& criterion);
Rcpp::List to_r(const std::vector<Finding>& findings);
Rcpp::List to_r(const Verdict& verdict);
/// Rows from 0 become rows from 1.
Rcpp::IntegerVector to_rows(std::span<const std::size_t> rows);

/// Lets R act on Ctrl-C or a time limit. R's jump becomes an exception, so the core unwinds.
void poll();

/// Signals R's `midline_input_error`. `columns` are the names of the points' columns, or NULL.
void signal(const InputError& error, SEXP columns);

/// Every call into the core goes through this, so that errors count rows from 1.
template <typename Call>
SEXP guarded(SEXP columns, const Call& call) {
  try {
    return call();
  } catch (const InputError& error) {
    signal(error, columns);
    throw;
  }
}

}  // namespace midline::r
