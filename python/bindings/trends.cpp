#include "midline/trends.hpp"

#include <cstdint>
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

/// The fields of midline.Trends that the core computes.
nb::dict run_trends(const Values& position, const std::variant<Compressed, Points>& features,
                    const std::optional<Values>& weights, std::optional<double> df,
                    std::optional<double> period, int threads) {
  const Features matrix = view_features(features);
  const TrendOptions options{span(weights), df, period, threads};
  Trends found =
      without_gil([&] { return trends(span(position), matrix, options, signal_poll()); });
  nb::dict fields;
  fields["statistic"] = to_array(std::move(found.statistic));
  fields["p_value"] = to_array(std::move(found.p_value));
  fields["log10_p"] = to_array(std::move(found.log10_p));
  fields["q_value"] = to_array(std::move(found.q_value));
  fields["effect"] = to_array(std::move(found.effect));
  fields["amplitude"] = to_array(std::move(found.amplitude));
  fields["peak"] = to_array(std::move(found.peak));
  fields["grid"] = to_array(std::move(found.grid));
  fields["fitted"] = to_array(std::move(found.fitted));
  fields["_coefficients"] = to_array(std::move(found.coefficients));
  fields["df"] = found.df;
  fields["rows_used"] = found.rows_used;
  return fields;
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
  module.def("trends", run_trends, "position"_a, "features"_a, "weights"_a.none(), "df"_a.none(),
             "period"_a.none(), "threads"_a);
  module.def("trends_at", run_trends_at);
  module.def("embed", run_embed, "position"_a, "coordinates"_a, "weights"_a.none(), "df"_a.none(),
             "period"_a.none());
}

}  // namespace midline::python
