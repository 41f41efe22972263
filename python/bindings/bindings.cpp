#include "bindings.hpp"

#include <chrono>
#include <memory>
#include <utility>

namespace midline::python {
namespace {

template <typename T>
MatrixView view_as(const Points& points) {
  return {static_cast<const T*>(points.data()), points.shape(0), points.shape(1), points.stride(0),
          points.stride(1)};
}

/// A capsule that keeps `value` alive.
template <typename T>
nb::capsule owner_of(T value) {
  auto held = std::make_unique<T>(std::move(value));
  return nb::capsule(held.release(), [](void* p) noexcept { delete static_cast<T*>(p); });
}

}  // namespace

MatrixView view(const Points& points) {
  if (points.dtype() == nb::dtype<double>()) return view_as<double>(points);
  if (points.dtype() == nb::dtype<float>()) return view_as<float>(points);
  throw nb::type_error("points must be float32 or float64");
}

std::span<const double> span(const Values& values) { return {values.data(), values.size()}; }

std::span<const double> span(const std::optional<Values>& values) {
  return values ? span(*values) : std::span<const double>{};
}

std::span<const std::int32_t> span(const std::optional<Codes>& codes) {
  return codes ? std::span(codes->data(), codes->size()) : std::span<const std::int32_t>{};
}

void add_per_row(const PerRow& given, FitOptions& options) {
  const auto& [weights, time, passes] = given;
  options.weights = span(weights);
  options.time = span(time);
  options.passes = span(passes);
}

ProjectOptions placing(const PerRow& given, Missing missing, int threads) {
  FitOptions options;
  add_per_row(given, options);
  return {missing, threads, signal_poll(), options.time, options.passes};
}

// In both, moving a vector leaves its elements where they are.
Array<double> to_array(Matrix matrix) {
  double* const data = matrix.values().data();
  const std::size_t rows = matrix.rows();
  const std::size_t cols = matrix.cols();
  return {data, {rows, cols}, owner_of(std::move(matrix))};
}

Array<double> to_array(std::vector<double> values) {
  double* const data = values.data();
  const std::size_t size = values.size();
  return {data, {size}, owner_of(std::move(values))};
}

std::function<void()> signal_poll() {
  using Clock = std::chrono::steady_clock;
  // Taking the GIL from a busy Python thread costs 5 ms, so most polls return at once.
  static constexpr auto kInterval = std::chrono::milliseconds(50);
  return [due = Clock::now() + kInterval]() mutable {
    if (Clock::now() < due) return;
    const nb::gil_scoped_acquire acquire;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    due = Clock::now() + kInterval;
  };
}

}  // namespace midline::python
