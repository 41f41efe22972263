#include <nanobind/stl/pair.h>

#include <string>

#include "bindings.hpp"

namespace midline::python {

void bind_verdict(nb::module_& module) {
  using Indices = std::vector<std::size_t>;
  nb::class_<Finding>(module, "Finding")
      .def(nb::init<std::string, std::string, std::string, decltype(Finding::evidence), Indices,
                    std::optional<std::size_t>, Indices, bool>())
      .def_ro("kind", &Finding::kind)
      .def_ro("message", &Finding::message)
      .def_ro("advice", &Finding::advice)
      .def_ro("evidence", &Finding::evidence)
      .def_ro("rows", &Finding::rows)
      .def_ro("column", &Finding::column)
      .def_ro("clusters", &Finding::clusters)
      .def_ro("doubt", &Finding::doubt);

  nb::enum_<Trust> trust(module, "Trust");
  for (const Trust each : {Trust::kSound, Trust::kDoubtful, Trust::kNoCurve})
    trust.value(name_of(each).c_str(), each);

  nb::class_<Verdict>(module, "Verdict")
      .def(nb::init<Trust, double, std::string, std::string>())
      .def_ro("trust", &Verdict::trust)
      .def_ro("stability", &Verdict::stability)
      .def_ro("reason", &Verdict::reason)
      .def_ro("advice", &Verdict::advice)
      .def("summary", [](const Verdict& verdict) { return summary(verdict); });
}

}  // namespace midline::python
