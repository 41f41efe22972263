#include <cmath>
#include <utility>

#include "convert_tree.h"

using namespace midline;
using namespace midline::r;
using Rcpp::Named;

namespace {

/// From what jsonlite's parse_json gives. Integers past 2^31 come as doubles.
Json json_of(SEXP value, int depth) {
  if (Rf_isNull(value) || depth > kDeepestJson) return {};
  if (Rf_isLogical(value)) return {Rcpp::as<bool>(value)};
  if (Rf_isInteger(value)) return {std::int64_t{Rcpp::as<int>(value)}};
  if (Rf_isString(value)) return {strings(value).at(0)};
  if (Rf_isReal(value)) {
    const auto number = Rcpp::as<double>(value);
    const bool large =
        std::abs(number) >= 0x1p31 && std::abs(number) < 0x1p63 && number == std::floor(number);
    return large ? Json{static_cast<std::int64_t>(number)} : Json{number};
  }
  Json::List items;
  for (SEXP item : Rcpp::List(value)) items.push_back(json_of(item, depth + 1));
  SEXP names = Rf_getAttrib(value, R_NamesSymbol);
  if (Rf_isNull(names)) return {std::move(items)};
  Json::Object fields;
  for (std::string& key : strings(names))
    fields.push_back({std::move(key), std::move(items[fields.size()])});
  return {std::move(fields)};
}

SEXP element(const Rcpp::List& list, const char* name) {
  return list.containsElementNamed(name) ? static_cast<SEXP>(list[name]) : R_NilValue;
}

std::optional<Strings> columns_of(const Rcpp::List& saved) {
  SEXP names = element(saved, "columns");
  return Rf_isNull(names) ? std::nullopt : std::optional(strings(names));
}

Loadings loadings_of(SEXP genes, SEXP values) {
  if (Rf_isNull(values)) return {};
  return {strings(genes), view(Rcpp::NumericMatrix(values)).copy()};
}

Space from_space(const Rcpp::List& space) {
  using Values = std::vector<double>;
  return {static_cast<std::size_t>(Rcpp::as<double>(space["rows"])),
          Rcpp::as<Values>(space["deviation"]), Rcpp::as<Values>(space["skewness"]),
          loadings_of(space["genes"], space["loadings"])};
}

std::optional<Space> space_in(const Rcpp::List& saved) {
  SEXP space = element(saved, "space");
  return Rf_isNull(space) ? std::nullopt : std::optional(from_space(space));
}

Rcpp::RObject space_list(const std::optional<Space>& space) {
  if (!space) return R_NilValue;
  return Rcpp::List::create(
      Named("rows") = static_cast<double>(space->rows), Named("deviation") = to_r(space->deviation),
      Named("skewness") = to_r(space->skewness), Named("genes") = utf8(space->loadings.genes),
      Named("loadings") = to_r(space->loadings.values));
}

template <typename Saved>
Rcpp::List with_names_and_space(Rcpp::List own, const Saved& saved) {
  if (saved.columns) own["columns"] = utf8(*saved.columns);
  own["space"] = space_list(saved.space);
  return own;
}

Rcpp::List saved_list(const SavedCurve& saved) {
  Rcpp::List own = Rcpp::List::create(Named("curve") = to_r(saved.curve));
  if (const auto& fit = saved.fit)
    own["fit"] = Rcpp::List::create(Named("df") = fit->df, Named("penalty") = fit->penalty,
                                    Named("loss") = name_of(fit->loss));
  return with_names_and_space(own, saved);
}

Rcpp::List saved_list(const SavedTree& saved) {
  Strings text;
  std::vector<bool> is_integer;
  for (const Label& label : saved.labels) {
    text.push_back(label.text);
    is_integer.push_back(label.number.has_value());
  }
  return with_names_and_space(
      Rcpp::List::create(Named("tree") = tree_list(saved.tree), Named("labels") = utf8(text),
                         Named("is_integer") = is_integer),
      saved);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_from_json(SEXP parsed, bool curve, bool tree) {
  const Wanted one = curve ? Wanted::kCurve : Wanted::kTree;
  return guarded(R_NilValue, [&] {
    return std::visit([](const auto& saved) { return saved_list(saved); },
                      from_json(json_of(parsed, 0), curve && tree ? Wanted::kEither : one));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_curve_to_json(const Rcpp::List& curve) {
  return guarded(R_NilValue, [&] {
    std::optional<Origin> origin;
    if (auto fit = optional<Rcpp::List>(element(curve, "fit")))
      origin = {(*fit)["df"], (*fit)["penalty"], loss_named((*fit)["loss"])};
    return utf8(Strings{
        to_json(SavedCurve{from_curve(curve), columns_of(curve), origin, space_in(curve)})});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_tree_to_json(const Rcpp::List& tree, const Rcpp::List& indexed, SEXP values) {
  return guarded(R_NilValue, [&] {
    return utf8(Strings{to_json(SavedTree{from_tree(indexed), from_labels(tree["labels"], values),
                                          columns_of(tree), space_in(tree)})});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_space_of(SEXP x, SEXP genes, SEXP loadings) {
  return space_list(space_of(view(x), loadings_of(genes, loadings)));
}

// [[Rcpp::export(rng = false)]]
SEXP core_check_space(const Rcpp::List& space, SEXP x, SEXP genes, SEXP loadings) {
  return guarded(R_NilValue, [&] {
    check_space(from_space(space), view(x), loadings_of(genes, loadings));
    return R_NilValue;
  });
}
