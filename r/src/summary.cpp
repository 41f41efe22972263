#include <utility>

#include "convert_tree.h"

using namespace midline;
using namespace midline::r;

namespace {

std::size_t count(SEXP number) { return static_cast<std::size_t>(Rcpp::as<double>(number)); }
std::string text(SEXP words) { return strings(words).at(0); }

Stop stop_named(const std::string& name) {
  if (name == "converged") return Stop::kConverged;
  return name == "max_iter" ? Stop::kMaxIterations : Stop::kStalled;
}

Finding from_finding(const Rcpp::List& given) {
  Finding finding{text(given["kind"]), text(given["message"]), text(given["advice"])};
  const Rcpp::NumericVector evidence = given["evidence"];
  for (std::string& name : strings(Rf_getAttrib(evidence, R_NamesSymbol)))
    finding.evidence.emplace_back(std::move(name), numbers(evidence)[finding.evidence.size()]);
  finding.rows = from_rows(given["rows"]);
  if (const auto column = from_rows(given["column"]); !column.empty()) finding.column = column[0];
  finding.doubt = given["doubt"];
  return finding;
}

Remarks remarks_in(const Rcpp::List& said) {
  Remarks remarks{.warnings = strings(said["warnings"])};
  if (const auto verdict = optional<Rcpp::List>(said["verdict"]))
    remarks.verdict = from_verdict(*verdict);
  for (SEXP finding : Rcpp::as<Rcpp::List>(said["findings"]))
    remarks.findings.push_back(from_finding(finding));
  return remarks;
}

Terms terms_in(const Rcpp::List& said) {
  SEXP names = said["row_names"];
  const auto row = [names](std::size_t index) {
    const auto at = static_cast<R_xlen_t>(index);
    const std::string name =
        at < Rf_xlength(names) ? Rf_translateCharUTF8(STRING_ELT(names, at)) : "";
    return "row " + std::to_string(index + 1) + (name.empty() ? "" : " (\"" + name + "\")");
  };
  return {strings(said["columns"]), 1, row, count(said["width"])};
}

std::string rows_in(const Rcpp::List& said) {
  const auto counts = Rcpp::as<std::vector<std::size_t>>(said["counts"]);
  return counts.empty()
             ? ""
             : describe(RowCounts{counts.at(0), counts.at(1), counts.at(2), counts.at(3)});
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_fit_summary(const Rcpp::List& fit, const Rcpp::List& said, int candidates,
                      bool left_to_data) {
  return guarded(R_NilValue, [&] {
    const FitFacts facts{from_curve(fit["curve"]),
                         rows_in(said),
                         fit["df"],
                         fit["penalty"],
                         loss_named(fit["loss"]),
                         fit["variance_explained"],
                         text(fit["start"]),
                         static_cast<std::size_t>(candidates),
                         stop_named(fit["stop"]),
                         count(fit["iterations"]),
                         left_to_data};
    return utf8(Strings{summary(facts, remarks_in(said), terms_in(said))});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_tree_summary(const Rcpp::List& tree, SEXP labels, SEXP members, SEXP fitted,
                       const Rcpp::List& said) {
  return guarded(R_NilValue, [&] {
    TreeFacts facts{from_tree(tree), strings(labels), rows_in(said),
                    Rcpp::as<std::vector<std::size_t>>(members)};
    if (auto more = optional<Rcpp::List>(fitted))
      facts.fitted = {count((*more)["unlabelled"]), from_edges(*more), (*more)["converged"]};
    return utf8(Strings{summary(facts, remarks_in(said), terms_in(said))});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_explain(const Rcpp::List& said) {
  return utf8(Strings{explain(remarks_in(said), terms_in(said))});
}

// [[Rcpp::export(rng = false)]]
std::string core_stop_reason(const std::string& stop, int iterations) {
  return describe(stop_named(stop), static_cast<std::size_t>(iterations));
}

// [[Rcpp::export(rng = false)]]
SEXP core_describe_columns(int columns, SEXP names) {
  return utf8(Strings{describe_columns(static_cast<std::size_t>(columns), strings(names))});
}
