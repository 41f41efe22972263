#include <nanobind/stl/tuple.h>

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>

#include "bindings.hpp"

namespace midline::python {
namespace {

using namespace nb::literals;
using classic::Lowess;
using classic::PeriodicLowess;
using classic::SmoothSpline;

using Smoother = std::variant<SmoothSpline, Lowess, PeriodicLowess, nb::callable>;
/// An earlier result: s, lambda and dist.
using Earlier = std::tuple<Points, Values, double>;

std::vector<double> copied(std::span<const double> values) {
  return {values.begin(), values.end()};
}

/// The result refers to its arguments.
classic::Smoother to_core(const Smoother& smoother, const std::optional<Values>& weights) {
  if (const auto* lowess = std::get_if<Lowess>(&smoother)) return *lowess;
  if (const auto* periodic = std::get_if<PeriodicLowess>(&smoother)) return *periodic;
  if (const auto* function = std::get_if<nb::callable>(&smoother)) {
    return [function](std::span<const double> lambda, std::span<const double> column) {
      const nb::gil_scoped_acquire acquire;
      const nb::object values = (*function)(to_array(copied(lambda)), to_array(copied(column)));
      return copied(span(nb::cast<Values>(values)));
    };
  }
  SmoothSpline spline = std::get<SmoothSpline>(smoother);
  spline.weights = span(weights);
  return spline;
}

nb::dict fields(classic::Projection rows) {
  const std::size_t size = rows.ord.size();
  auto* const ord = new std::int64_t[size];
  const nb::capsule owner(ord, [](void* p) noexcept { delete[] static_cast<std::int64_t*>(p); });
  std::copy(rows.ord.begin(), rows.ord.end(), ord);
  nb::dict result;
  result["s"] = to_array(std::move(rows.s));
  result["ord"] = Array<std::int64_t>(ord, {size}, owner);
  result["lambda_"] = to_array(std::move(rows.lambda));
  result["dist_ind"] = to_array(std::move(rows.dist_ind));
  result["dist"] = rows.dist;
  return result;
}

classic::Observer observer_for(const std::optional<nb::callable>& trace,
                               const std::optional<nb::callable>& step) {
  classic::Observer observer;
  if (trace) {
    observer.trace = [&function = *trace](int iteration, double dist) {
      const nb::gil_scoped_acquire acquire;
      function(iteration, dist);
    };
  }
  if (step) {
    observer.step = [&function = *step](const classic::Step& seen) {
      const nb::gil_scoped_acquire acquire;
      function(seen.iteration, to_array(copied(seen.previous_lambda)), to_array(seen.smoothed),
               to_array(seen.approximation), fields(seen.projection));
    };
  }
  return observer;
}

nb::tuple principal_curve(const Points& x, classic::Options options,
                          const std::optional<Points>& vertices,
                          const std::optional<Earlier>& earlier, const Smoother& smoother,
                          const std::optional<Values>& weights,
                          const std::optional<nb::callable>& trace,
                          const std::optional<nb::callable>& step, int threads) {
  options.smoother = to_core(smoother, weights);
  if (vertices) options.start = view(*vertices).copy();
  if (earlier) {
    const auto& [s, lambda, dist] = *earlier;
    options.start =
        classic::Projection{.s = view(s).copy(), .lambda = copied(span(lambda)), .dist = dist};
  }
  const MatrixView points = view(x);
  const classic::Observer observer = observer_for(trace, step);
  classic::Result fit = without_gil([&] {
    return classic::principal_curve(points, options, observer, {threads, signal_poll()});
  });
  classic::Model& model = fit.model;
  const nb::tuple stored =
      nb::make_tuple(model.degree, model.centre, to_array(std::move(model.points)),
                     to_array(std::move(model.places)), to_array(std::move(model.lambda)));
  const nb::dict result = fields(std::move(static_cast<classic::Projection&>(fit)));
  result["converged"] = fit.converged;
  result["num_iterations"] = fit.num_iterations;
  return nb::make_tuple(result, stored, fit.warnings);
}

nb::dict project_to_curve(const Points& x, const Points& s, double stretch, int threads) {
  const MatrixView points = view(x);
  const MatrixView vertices = view(s);
  return fields(without_gil([&] {
    return classic::project_to_curve(points, vertices, stretch, {threads, signal_poll()});
  }));
}

nb::dict predict(int degree, std::vector<double> centre, const Points& points, const Values& places,
                 const Values& lambda, const Points& x, int threads) {
  const classic::Model model{degree, std::move(centre), view(points).copy(), copied(span(places)),
                             copied(span(lambda))};
  const MatrixView rows = view(x);
  return fields(without_gil([&] {
    return classic::predict(model, rows, {threads, signal_poll()});
  }));
}

nb::dict start_circle(const Points& x, int threads) {
  const MatrixView points = view(x);
  return fields(without_gil([&] {
    return classic::start_circle(points, {threads, signal_poll()});
  }));
}

nb::tuple smooth(const Values& lambda, const Points& columns, const Smoother& smoother,
                 const std::optional<Values>& weights) {
  const MatrixView matrix = view(columns);
  const classic::Smoother chosen = to_core(smoother, weights);
  classic::Smoothed result = without_gil(
      [&] { return classic::smooth(span(lambda), matrix, chosen, {.poll = signal_poll()}); });
  return nb::make_tuple(to_array(std::move(result.values)), result.warnings);
}

template <typename Options>
void bind_lowess(nb::module_& module, const char* name) {
  nb::class_<Options>(module, name)
      .def(nb::init<>())
      .def_rw("f", &Options::f)
      .def_rw("iter", &Options::iter)
      .def_rw("delta", &Options::delta);
}

}  // namespace

void bind_classic(nb::module_& module) {
  nb::class_<SmoothSpline>(module, "SmoothSpline")
      .def(nb::init<>())
      .def_rw("df", &SmoothSpline::df)
      .def_rw("spar", &SmoothSpline::spar)
      .def_rw("lambda_", &SmoothSpline::lambda)
      .def_rw("cv", &SmoothSpline::cv)
      .def_rw("df_offset", &SmoothSpline::df_offset)
      .def_rw("penalty", &SmoothSpline::penalty)
      .def_rw("all_knots", &SmoothSpline::all_knots)
      .def_rw("nknots", &SmoothSpline::nknots)
      .def_rw("tol", &SmoothSpline::tol);
  bind_lowess<Lowess>(module, "Lowess");
  bind_lowess<PeriodicLowess>(module, "PeriodicLowess");

  nb::class_<classic::Options>(module, "ClassicOptions")
      .def(nb::init<>())
      .def_rw("thresh", &classic::Options::thresh)
      .def_rw("maxit", &classic::Options::maxit)
      .def_rw("stretch", &classic::Options::stretch)
      .def_rw("approx_points", &classic::Options::approx_points)
      .def_rw("textbook", &classic::Options::textbook);

  module.def("principal_curve", principal_curve, "x"_a, "options"_a, "vertices"_a.none(),
             "earlier"_a.none(), "smoother"_a, "weights"_a.none(), "trace"_a.none(),
             "step"_a.none(), "threads"_a);
  module.def("project_to_curve", project_to_curve);
  module.def("predict", predict);
  module.def("start_circle", start_circle);
  module.def("smooth", smooth, "lambda_"_a, "columns"_a, "smoother"_a, "weights"_a.none());
}

}  // namespace midline::python
