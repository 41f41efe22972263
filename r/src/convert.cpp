#include "convert.h"

#include <cmath>
#include <utility>

namespace midline::r {
namespace {

int from_one(std::optional<std::size_t> index) {
  return index ? static_cast<int>(*index) + 1 : NA_INTEGER;
}

}  // namespace

MatrixView view(SEXP matrix) {
  return {REAL_RO(matrix), static_cast<std::size_t>(Rf_nrows(matrix)),
          static_cast<std::size_t>(Rf_ncols(matrix)), 1, Rf_nrows(matrix)};
}

std::span<const double> numbers(SEXP vector) {
  if (Rf_isNull(vector)) return {};
  return {REAL_RO(vector), static_cast<std::size_t>(Rf_xlength(vector))};
}

std::span<const std::int32_t> integers(SEXP vector) {
  if (Rf_isNull(vector)) return {};
  return {INTEGER_RO(vector), static_cast<std::size_t>(Rf_xlength(vector))};
}

std::vector<double> copy(SEXP vector) {
  const auto values = numbers(vector);
  return {values.begin(), values.end()};
}

std::vector<std::size_t> from_rows(SEXP rows) {
  std::vector<std::size_t> result;
  if (Rf_isNull(rows)) return result;
  for (const int row : Rcpp::IntegerVector(rows)) result.push_back(row - 1);
  return result;
}

Strings strings(SEXP vector) {
  Strings result;
  for (R_xlen_t k = 0; k < Rf_xlength(vector); ++k)
    result.emplace_back(Rf_translateCharUTF8(STRING_ELT(vector, k)));
  return result;
}

Rcpp::String utf8(const std::string& text) { return {text.c_str(), CE_UTF8}; }

Rcpp::CharacterVector utf8(const Strings& texts) {
  Rcpp::CharacterVector result(texts.size());
  for (R_xlen_t k = 0; k < result.size(); ++k) result[k] = utf8(texts[k]);
  return result;
}

std::vector<Label> from_labels(SEXP text, SEXP values) {
  std::vector<Label> labels;
  for (std::string& each : strings(text)) {
    const double number = Rf_isNull(values) ? NA_REAL : numbers(values)[labels.size()];
    labels.push_back({std::move(each), std::isnan(number) ? std::nullopt : std::optional(number)});
  }
  return labels;
}

Loss loss_named(const std::string& name) {
  return name == name_of(Loss::kRobust) ? Loss::kRobust : Loss::kSquared;
}

Missing missing_policy(const std::string& name) {
  if (name == "drop") return Missing::kDrop;
  return name == "partial" ? Missing::kPartial : Missing::kError;
}

std::optional<LonLat> from_lonlat(SEXP columns) {
  const std::vector<std::size_t> pair = from_rows(columns);
  return pair.empty() ? std::nullopt : std::optional(LonLat{pair.at(0), pair.at(1)});
}

SEXP field(const Rcpp::List& list, const char* name) {
  return list.containsElementNamed(name) ? static_cast<SEXP>(list[name]) : R_NilValue;
}

ProjectOptions placing(const Rcpp::List& timing, const std::string& missing, int threads) {
  return {missing_policy(missing), threads, poll, numbers(field(timing, "time")),
          integers(field(timing, "passes"))};
}

Curve from_curve(const Rcpp::List& curve) {
  std::optional<Chart> chart;
  if (const std::optional<LonLat> columns = from_lonlat(field(curve, "lonlat"))) {
    const auto centre = Rcpp::as<std::vector<double>>(curve["chart"]);
    chart = {*columns, centre.at(0), centre.at(1)};
  }
  // The user may have edited the list, so these are converted and not read in place.
  const Rcpp::NumericMatrix points = curve["points"];
  return Curve({.degree = curve["degree"],
                .closed = curve["closed"],
                .points = view(points).copy(),
                .centre = Rcpp::as<std::vector<double>>(curve["centre"]),
                .scale = Rcpp::as<std::vector<double>>(curve["scale"]),
                .cutoff = Rcpp::as<std::vector<double>>(curve["cutoff"]),
                .chart = chart});
}

Verdict from_verdict(const Rcpp::List& verdict) {
  const auto text = [&](const char* field) { return strings(verdict[field]).at(0); };
  for (const Trust trust : {Trust::kSound, Trust::kDoubtful, Trust::kNoCurve}) {
    if (name_of(trust) == text("trust"))
      return {trust, Rcpp::as<double>(verdict["stability"]), text("reason"), text("advice")};
  }
  Rcpp::stop(R"(trust must be "sound", "doubtful" or "no_curve".)");
}

FitOptions fit_options(const Rcpp::List& given) {
  FitOptions options;
  options.weights = numbers(given["weights"]);
  options.time = numbers(field(given, "time"));
  options.passes = integers(field(given, "passes"));
  options.lonlat = from_lonlat(field(given, "lonlat"));
  options.closed = optional<bool>(given["closed"]);
  options.df = optional<double>(given["df"]);
  options.penalty = optional<double>(given["penalty"]);
  options.loss = loss_named(given["loss"]);
  for (SEXP start : Rcpp::as<Rcpp::List>(given["starts"])) {
    if (Rf_isString(start)) {
      options.starts.emplace_back(Rcpp::as<std::string>(start));
    } else {
      options.starts.emplace_back(view(start).copy());
    }
  }
  options.root = from_rows(given["root"]);
  options.pin_start = copy(given["pin_start"]);
  options.pin_end = copy(given["pin_end"]);
  options.standardize = given["standardize"];
  options.missing = missing_policy(given["missing"]);
  options.max_iter = given["max_iter"];
  options.tol = given["tol"];
  options.seed = static_cast<std::uint64_t>(Rcpp::as<double>(given["seed"]));
  options.threads = given["threads"];
  return options;
}

Rcpp::NumericVector to_r(std::span<const double> values) { return {values.begin(), values.end()}; }

Rcpp::NumericMatrix to_r(const Matrix& matrix) {
  Rcpp::NumericMatrix result =
      Rcpp::no_init(static_cast<int>(matrix.rows()), static_cast<int>(matrix.cols()));
  double* out = result.begin();
  for (std::size_t i = 0; i < matrix.rows(); ++i)
    for (std::size_t j = 0; j < matrix.cols(); ++j) out[j * matrix.rows() + i] = matrix[i][j];
  return result;
}

Rcpp::List to_r(const Curve& curve) {
  using Rcpp::Named;
  const CurveData& data = curve.data();
  Rcpp::List list =
      Rcpp::List::create(Named("length") = curve.length(), Named("closed") = data.closed,
                         Named("roughness") = curve.roughness(), Named("degree") = data.degree,
                         Named("centre") = to_r(data.centre), Named("scale") = to_r(data.scale),
                         Named("cutoff") = to_r(data.cutoff), Named("points") = to_r(data.points));
  if (const std::optional<Chart>& chart = data.chart) {
    list.push_back(to_rows(std::vector{chart->columns.longitude, chart->columns.latitude}),
                   "lonlat");
    list.push_back(to_r(std::vector{chart->longitude, chart->latitude}), "chart");
  }
  return list;
}

Rcpp::List to_r(const Projection& rows) {
  using Rcpp::Named;
  Rcpp::List list = Rcpp::List::create(
      Named("position") = to_r(rows.position), Named("distance") = to_r(rows.distance),
      Named("outlier") = Rcpp::LogicalVector(rows.outlier.begin(), rows.outlier.end()));
  if (!rows.offset.empty()) list.push_back(to_r(rows.offset), "offset");
  return list;
}

Rcpp::List to_r(const Criterion& criterion) {
  using Rcpp::Named;
  return Rcpp::List::create(Named("residual") = criterion.residual,
                            Named("roughness") = criterion.roughness,
                            Named("total") = criterion.total);
}

Rcpp::List to_r(const std::vector<Finding>& findings) {
  using Rcpp::Named;
  Rcpp::List list;
  for (const Finding& finding : findings) {
    Rcpp::NumericVector evidence;
    for (const auto& [name, value] : finding.evidence) evidence.push_back(value, name);
    list.push_back(Rcpp::List::create(
        Named("kind") = finding.kind, Named("message") = finding.message,
        Named("advice") = finding.advice, Named("evidence") = evidence,
        Named("rows") = to_rows(finding.rows), Named("column") = from_one(finding.column),
        Named("clusters") = to_rows(finding.clusters), Named("doubt") = finding.doubt));
  }
  return list;
}

Rcpp::List to_r(const Verdict& verdict) {
  using Rcpp::Named;
  return Rcpp::List::create(Named("trust") = name_of(verdict.trust),
                            Named("stability") = verdict.stability,
                            Named("reason") = verdict.reason, Named("advice") = verdict.advice);
}

Rcpp::IntegerVector to_rows(std::span<const std::size_t> rows) {
  Rcpp::IntegerVector result = Rcpp::no_init(static_cast<R_xlen_t>(rows.size()));
  int* out = result.begin();
  for (const std::size_t row : rows) *out++ = static_cast<int>(row) + 1;
  return result;
}

void poll() {
  Rcpp::unwindProtect([] {
    R_CheckUserInterrupt();
    return R_NilValue;
  });
}

void signal(const InputError& error, SEXP columns) {
  const Rcpp::Function refuse = Rcpp::Environment::namespace_env("midline")["refuse"];
  refuse(Rcpp::String(std::string(error.cause()), CE_UTF8),
         Rcpp::Named("code") = error.fault().code, Rcpp::Named("option") = error.fault().option,
         Rcpp::Named("statement") = utf8(error.fault().statement),
         Rcpp::Named("row") = from_one(error.row()),
         Rcpp::Named("column") = from_one(error.column()), Rcpp::Named("columns") = columns);
}

}  // namespace midline::r
