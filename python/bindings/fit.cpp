#include <string>
#include <variant>

#include "bindings.hpp"

namespace midline::python {
namespace {

using namespace nb::literals;

Fit run_fit(const Points& points, const PerRow& given, const Starts& starts, FitOptions options,
            const std::optional<nb::callable>& on_step) {
  const MatrixView matrix = view(points);
  add_per_row(given, options);
  add_starts(starts, options);
  const Observer observer = observer_for(on_step);
  return without_gil([&] { return fit(matrix, options, observer); });
}

Criterion run_criterion(const Points& points, const Curve& curve, double penalty,
                        const std::optional<Values>& weights, Missing missing, int threads) {
  const MatrixView matrix = view(points);
  const ProjectOptions options{.missing = missing, .threads = threads, .poll = signal_poll()};
  return without_gil([&] { return criterion(matrix, curve, penalty, span(weights), options); });
}

void bind_options(nb::module_& module) {
  nb::enum_<Loss>(module, "Loss").value("robust", Loss::kRobust).value("squared", Loss::kSquared);

  nb::class_<FitOptions>(module, "FitOptions")
      .def(nb::init<>())
      .def_rw("closed", &FitOptions::closed, nb::arg().none())
      .def_rw("lonlat", &FitOptions::lonlat, nb::arg().none())
      .def_rw("df", &FitOptions::df)
      .def_rw("penalty", &FitOptions::penalty)
      .def_rw("loss", &FitOptions::loss)
      .def_rw("root", &FitOptions::root)
      .def_rw("pin_start", &FitOptions::pin_start)
      .def_rw("pin_end", &FitOptions::pin_end)
      .def_rw("standardize", &FitOptions::standardize)
      .def_rw("missing", &FitOptions::missing)
      .def_rw("max_iter", &FitOptions::max_iter)
      .def_rw("tol", &FitOptions::tol)
      .def_rw("seed", &FitOptions::seed)
      .def_rw("threads", &FitOptions::threads);
}

// Curves are copied out, cheaply, so that keeping one does not keep a fit's rows alive.
void bind_steps(nb::module_& module) {
  nb::enum_<Stage>(module, "Stage")
      .value("search", Stage::kSearch)
      .value("smoothness", Stage::kSmoothness)
      .value("descent", Stage::kDescent);

  nb::class_<Step>(module, "Step")
      .def_ro("stage", &Step::stage)
      .def_ro("start", &Step::start)
      .def_ro("iteration", &Step::iteration)
      .def_ro("fraction", &Step::fraction)
      .def_ro("curve", &Step::curve, nb::rv_policy::copy);
}

void bind_results(nb::module_& module) {
  nb::enum_<Stop>(module, "Stop")
      .value("converged", Stop::kConverged)
      .value("max_iter", Stop::kMaxIterations)
      .value("stalled", Stop::kStalled);

  nb::class_<Criterion>(module, "Criterion")
      .def_ro("residual", &Criterion::residual)
      .def_ro("roughness", &Criterion::roughness)
      .def_ro("total", &Criterion::total);

  nb::class_<Candidate>(module, "Candidate")
      .def_ro("name", &Candidate::name)
      .def_ro("curve", &Candidate::curve, nb::rv_policy::copy)
      .def_ro("df", &Candidate::df)
      .def_ro("criterion", &Candidate::criterion)
      .def_ro("score", &Candidate::score)
      .def_ro("converged", &Candidate::converged)
      .def_ro("dropped_early", &Candidate::dropped_early);

  nb::class_<Fit>(module, "Fit")
      .def_ro("curve", &Fit::curve, nb::rv_policy::copy)
      .def_ro("rows", &Fit::rows)
      .def_ro("df", &Fit::df)
      .def_ro("penalty", &Fit::penalty)
      .def_ro("loss", &Fit::loss)
      .def_ro("criterion", &Fit::criterion)
      .def_ro("trace", &Fit::trace)
      .def_ro("stop", &Fit::stop)
      .def_ro("variance_explained", &Fit::variance_explained)
      .def_ro("start", &Fit::start)
      .def_ro("candidates", &Fit::candidates)
      .def_ro("warnings", &Fit::warnings)
      .def_ro("findings", &Fit::findings)
      .def_ro("verdict", &Fit::verdict);
}

}  // namespace

void add_starts(const Starts& starts, FitOptions& options) {
  for (const auto& start : starts) {
    if (const auto* name = std::get_if<std::string>(&start)) {
      options.starts.emplace_back(*name);
    } else {
      options.starts.emplace_back(view(std::get<Points>(start)).copy());
    }
  }
}

Observer observer_for(const std::optional<nb::callable>& on_step) {
  Observer observer{.step = {}, .poll = signal_poll()};
  if (on_step) {
    observer.step = [&on_step](const Step& step) {
      const nb::gil_scoped_acquire acquire;
      (*on_step)(nb::cast(step, nb::rv_policy::copy));
    };
  }
  return observer;
}

void bind_fit(nb::module_& module) {
  bind_options(module);
  bind_steps(module);
  bind_results(module);
  module.def("fit", run_fit, "points"_a, "given"_a, "starts"_a, "options"_a, "on_step"_a.none());
  module.def("criterion", run_criterion, "points"_a, "curve"_a, "penalty"_a, "weights"_a.none(),
             "missing"_a, "threads"_a);
}

}  // namespace midline::python
