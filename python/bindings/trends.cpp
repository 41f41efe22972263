#include "midline/trends.hpp"

#include <cstdint>
#include <string>
#include <tuple>
#include <utility>

#include "bindings.hpp"

namespace midline::python {
namespace {

using namespace nb::literals;

/// The type is left open so that nothing is converted.
using Packed = nb::ndarray<nb::ro, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// A span of whichever of the variant's types the array has.
template <typename Variant, std::size_t kIndex = 0>
Variant typed(const Packed& array) {
  if constexpr (kIndex == std::variant_size_v<Variant>) {
    throw nb::type_error("the sparse matrix has an array of a type that cannot be read");
  } else {
    using Value = typename std::variant_alternative_t<kIndex, Variant>::value_type;
    if (array.dtype() != nb::dtype<Value>()) return typed<Variant, kIndex + 1>(array);
    return std::span(static_cast<const Value*>(array.data()), array.size());
  }
}

/// Keeps the arrays of a compressed matrix alive.
struct Compressed {
  std::size_t rows;
  std::size_t cols;
  bool by_row;
  Packed offsets;
  Packed indices;
  Packed values;
};

Features view_features(const std::variant<Compressed, Points>& features) {
  const auto* sparse = std::get_if<Compressed>(&features);
  if (sparse == nullptr) return view(std::get<Points>(features));
  return SparseView{sparse->rows,
                    sparse->cols,
                    sparse->by_row,
                    typed<SparseView::Indices>(sparse->offsets),
                    typed<SparseView::Indices>(sparse->indices),
                    typed<SparseView::Values>(sparse->values)};
}

/// The arguments that `trends` and `compare` share. It keeps their arrays alive.
struct Inquiry {
  Points position;
  std::optional<Points> weights;
  std::optional<Codes> groups;
  std::vector<std::string> names;
  std::variant<Compressed, Points> features;
  std::vector<std::size_t> tested;
  std::optional<std::vector<std::size_t>> fitted_to;
  /// Each has a name, and numbers or labels.
  std::vector<std::tuple<std::string, std::optional<Values>, std::optional<Codes>>> covariates;
  std::optional<Values> depth;
  std::optional<Codes> samples;
  std::optional<double> df;
  std::optional<double> period;
  int threads;

  [[nodiscard]] Sides sides() const {
    return {view(position), weights ? view(*weights) : MatrixView(), span(groups), names};
  }

  [[nodiscard]] TrendOptions options() const {
    TrendOptions result{{}, df, period, threads, {}, span(depth), span(samples), fitted_to, tested};
    for (const auto& [name, numbers, labels] : covariates)
      result.covariates.push_back({name, span(numbers), span(labels)});
    return result;
  }
};

nb::dict fields_of(Evidence& found) {
  nb::dict fields;
  fields["statistic"] = to_array(std::move(found.statistic));
  fields["p_value"] = to_array(std::move(found.p_value));
  fields["log10_p"] = to_array(std::move(found.log10_p));
  fields["q_value"] = to_array(std::move(found.q_value));
  fields["rows_used"] = found.rows_used;
  fields["cross_fitted"] = found.cross_fitted;
  fields["ranks_only"] = found.ranks_only;
  return fields;
}

/// For each side, the fields of midline.Trends that the core computes.
nb::list run_trends(const Inquiry& asked) {
  const Sides sides = asked.sides();
  const Features matrix = view_features(asked.features);
  const TrendOptions options = asked.options();
  nb::list each;
  for (Trends& found : without_gil([&] { return trends(sides, matrix, options, signal_poll()); })) {
    nb::dict fields = fields_of(found);
    fields["effect"] = to_array(std::move(found.effect));
    fields["amplitude"] = to_array(std::move(found.amplitude));
    fields["peak"] = to_array(std::move(found.peak));
    fields["grid"] = to_array(std::move(found.grid));
    fields["fitted"] = to_array(std::move(found.fitted));
    fields["standard_error"] = to_array(std::move(found.standard_error));
    fields["_coefficients"] = to_array(std::move(found.coefficients));
    fields["df"] = found.df;
    fields["error_df"] = found.error_df;
    each.append(fields);
  }
  return each;
}

nb::dict run_compare(const Inquiry& asked, const std::string& where) {
  const Sides sides = asked.sides();
  const Features matrix = view_features(asked.features);
  const TrendOptions options = asked.options();
  Comparison found = without_gil(
      [&] { return compare(sides, matrix, where_named(where), options, signal_poll()); });
  nb::dict fields = fields_of(found);
  fields["effect"] = to_array(std::move(found.effect));
  fields["levels"] = to_array(std::move(found.levels));
  fields["higher"] = found.higher;
  fields["lower"] = found.lower;
  return fields;
}

Array<double> run_depth_of(const std::variant<Compressed, Points>& features, int threads) {
  const Features matrix = view_features(features);
  return to_array(without_gil([&] { return depth_of(matrix, threads); }));
}

Array<double> run_trends_at(double from, double to, bool periodic, const Points& coefficients,
                            const Values& position) {
  const MatrixView matrix = view(coefficients);
  return to_array(without_gil([&] {
    return trends_at({from, to, periodic}, matrix, span(position));
  }));
}

std::vector<Array<double>> run_embed(const Points& position, const Points& coordinates,
                                     const std::optional<Points>& weights, std::optional<double> df,
                                     std::optional<double> period) {
  const MatrixView along = view(position);
  const MatrixView points = view(coordinates);
  const EmbedOptions options{weights ? view(*weights) : MatrixView(), df, period};
  std::vector<Array<double>> curves;
  for (Matrix& curve : without_gil([&] { return embed(along, points, options, signal_poll()); }))
    curves.push_back(to_array(std::move(curve)));
  return curves;
}

}  // namespace

void bind_trends(nb::module_& module) {
  nb::class_<Compressed>(module, "Compressed")
      .def(nb::init<std::size_t, std::size_t, bool, Packed, Packed, Packed>());
  nb::class_<Inquiry>(module, "Inquiry")
      .def(nb::init<Points, decltype(Inquiry::weights), std::optional<Codes>,
                    decltype(Inquiry::names), decltype(Inquiry::features),
                    decltype(Inquiry::tested), decltype(Inquiry::fitted_to),
                    decltype(Inquiry::covariates), std::optional<Values>, std::optional<Codes>,
                    std::optional<double>, std::optional<double>, int>(),
           "position"_a, "weights"_a.none(), "groups"_a.none(), "names"_a, "features"_a, "tested"_a,
           "fitted_to"_a.none(), "covariates"_a, "depth"_a.none(), "samples"_a.none(),
           "df"_a.none(), "period"_a.none(), "threads"_a);
  module.def("trends", run_trends);
  module.def("compare", run_compare);
  module.def("depth_of", run_depth_of);
  module.def("band_factor", band_factor);
  module.def("trends_at", run_trends_at);
  module.def("embed", run_embed, "position"_a, "coordinates"_a, "weights"_a.none(), "df"_a.none(),
             "period"_a.none());
}

}  // namespace midline::python
