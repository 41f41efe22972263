#include <tuple>
#include <utility>

#include "bindings.hpp"

namespace midline::python {
namespace {

using namespace nb::literals;

Diagnosis run_diagnose(const Points& points, const Fitted& fitted, const PerRow& given,
                       const Starts& starts, FitOptions options) {
  add_starts(starts, options);
  const MatrixView matrix = view(points);
  add_per_row(given, options);
  return without_gil([&] { return diagnose(matrix, fitted, options, signal_poll()); });
}

Bootstrap run_bootstrap(const Points& points, const Fitted& fitted, const PerRow& given,
                        FitOptions options, std::size_t replicates) {
  const MatrixView matrix = view(points);
  add_per_row(given, options);
  return without_gil([&] { return bootstrap(matrix, fitted, options, replicates, signal_poll()); });
}

Array<double> run_interval(const Bootstrap& refits, const Points& points, const PerRow& given,
                           double level, Missing missing, int threads) {
  const MatrixView matrix = view(points);
  const ProjectOptions options = placing(given, missing, threads);
  return to_array(without_gil([&] { return interval(refits, matrix, level, options); }));
}

auto run_band(const Bootstrap& refits, double level) {
  Band tube = without_gil([&] { return band(refits, level); });
  return std::tuple(to_array(std::move(tube.position)), to_array(std::move(tube.points)),
                    to_array(std::move(tube.radius)));
}

void bind_diagnosis(nb::module_& module) {
  nb::class_<Refit>(module, "Refit")
      .def_ro("name", &Refit::name)
      .def_ro("curve", &Refit::curve, nb::rv_policy::copy)
      .def_ro("penalty", &Refit::penalty)
      .def_ro("df", &Refit::df)
      .def_ro("criterion", &Refit::criterion)
      .def_ro("score", &Refit::score)
      .def_ro("converged", &Refit::converged)
      .def_ro("path_difference", &Refit::path_difference)
      .def_ro("order_agreement", &Refit::order_agreement)
      .def_ro("group", &Refit::group);

  nb::class_<Diagnosis>(module, "Diagnosis")
      .def_ro("findings", &Diagnosis::findings)
      .def_ro("starts", &Diagnosis::starts)
      .def_ro("smoothing", &Diagnosis::smoothing)
      .def_ro("rows_used", &Diagnosis::rows_used)
      .def_ro("verdict", &Diagnosis::verdict);

  module.def("diagnose", run_diagnose, "points"_a, "fitted"_a, "given"_a, "starts"_a, "options"_a);
}

void bind_bootstrap(nb::module_& module) {
  nb::class_<Replicate>(module, "Replicate")
      .def(nb::init<Curve, double, double>())
      .def_ro("curve", &Replicate::curve, nb::rv_policy::copy)
      .def_ro("offset", &Replicate::offset)
      .def_ro("slope", &Replicate::slope);

  nb::class_<Bootstrap>(module, "Bootstrap")
      .def(nb::init<Curve, Replicate, std::vector<Replicate>>())
      .def_ro("centre", &Bootstrap::centre)
      .def_ro("replicates", &Bootstrap::replicates)
      .def("interval", run_interval)
      .def("band", run_band);

  module.attr("default_replicates") = kDefaultReplicates;
  module.def("bootstrap", run_bootstrap, "points"_a, "fitted"_a, "given"_a, "options"_a,
             "replicates"_a);
}

}  // namespace

void bind_diagnose(nb::module_& module) {
  nb::class_<Fitted>(module, "Fitted").def(nb::init<Curve, double, Stop>());
  bind_diagnosis(module);
  bind_bootstrap(module);
}

}  // namespace midline::python
