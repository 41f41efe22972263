#include "convert.h"

using namespace midline;
using namespace midline::r;

// [[Rcpp::export(rng = false)]]
SEXP core_order_labels(SEXP text, SEXP values) {
  return guarded(R_NilValue, [&] { return to_rows(order_labels(from_labels(text, values))); });
}

// [[Rcpp::export(rng = false)]]
int core_find_label(SEXP text, SEXP values, SEXP wanted, SEXP number) {
  const auto found = find_label(from_labels(text, values), from_labels(wanted, number).at(0));
  return found ? static_cast<int>(*found) + 1 : NA_INTEGER;
}

// [[Rcpp::export(rng = false)]]
SEXP core_find_lineage(SEXP leaves, SEXP wanted, SEXP number, const std::string& option) {
  return guarded(R_NilValue, [&] {
    return to_rows(
        std::vector{find_lineage(strings(leaves), from_labels(wanted, number).at(0), 1, option)});
  });
}

// [[Rcpp::export(rng = false)]]
bool core_may_name_rows(const std::string& name) { return may_name_rows(name); }

// [[Rcpp::export(rng = false)]]
bool core_names_rows(const std::string& name, SEXP values) {
  return names_rows(name, Rf_isNull(values) ? std::nullopt : std::optional(numbers(values)));
}

// [[Rcpp::export(rng = false)]]
SEXP core_refuse_row_counters(SEXP x, SEXP columns) {
  return guarded(columns, [&] {
    refuse_row_counters(view(x));
    return R_NilValue;
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_find_lonlat(SEXP names, SEXP lonlat, bool standardize) {
  const auto found = find_lonlat(strings(names), optional<bool>(lonlat), standardize);
  if (!found) return R_NilValue;
  return to_rows(std::vector{found->longitude, found->latitude});
}

// [[Rcpp::export(rng = false)]]
SEXP core_read_times(SEXP texts) {
  return guarded(R_NilValue, [&] { return to_r(read_times(strings(texts))); });
}

// [[Rcpp::export(rng = false)]]
SEXP core_check_stages(SEXP levels) {
  return guarded(R_NilValue, [&] {
    check_stages(strings(levels));
    return R_NilValue;
  });
}
