#pragma once

// Conversions that every area of the extension shares. No numerical decision is made here.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "midline/midline.hpp"

namespace midline::python {

namespace nb = nanobind;

/// A float32 or float64 matrix with any strides. The type is left open so that none is converted.
using Points = nb::ndarray<nb::ro, nb::ndim<2>, nb::device::cpu>;
using Values = nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Codes = nb::ndarray<const std::int32_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
template <typename T>
using Array = nb::ndarray<nb::numpy, T>;

MatrixView view(const Points& points);
std::span<const double> span(const Values& values);
std::span<const double> span(const std::optional<Values>& values);
std::span<const std::int32_t> span(const std::optional<Codes>& codes);

/// What may be given for each row beside its coordinates: weights, times and passes.
using PerRow = std::tuple<std::optional<Values>, std::optional<Values>, std::optional<Codes>>;
void add_per_row(const PerRow& given, FitOptions& options);
/// The weights are passed over.
ProjectOptions placing(const PerRow& given, Missing missing, int threads);

/// Arrays that take over the storage of their argument.
Array<double> to_array(Matrix matrix);
Array<double> to_array(std::vector<double> values);

/// A `poll` hook that raises Python's pending signal, such as Ctrl-C. Call it without the GIL.
std::function<void()> signal_poll();

/// Names and vertices of starts.
using Starts = std::vector<std::variant<std::string, Points>>;
void add_starts(const Starts& starts, FitOptions& options);

/// Polls for signals, and hands each step to `on_step`, which must outlive it.
Observer observer_for(const std::optional<nb::callable>& on_step);

/// The result of `work()`, computed while other Python threads run.
template <typename Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release release;
  return work();
}

void bind_chunked(nb::module_& module);
void bind_classic(nb::module_& module);
void bind_curve(nb::module_& module);
void bind_diagnose(nb::module_& module);
void bind_verdict(nb::module_& module);
void bind_fit(nb::module_& module);
void bind_lineages(nb::module_& module);
void bind_saved(nb::module_& module);
void bind_summary(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_tree_checks(nb::module_& module);
void bind_trends(nb::module_& module);

}  // namespace midline::python
