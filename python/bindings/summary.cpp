#include <nanobind/stl/function.h>
#include <nanobind/stl/pair.h>

#include "bindings.hpp"

namespace midline::python {

void bind_summary(nb::module_& module) {
  using std::size_t;
  using std::string;
  using Names = std::vector<string>;

  nb::class_<Terms>(module, "Terms")
      .def(nb::init<Names, size_t, decltype(Terms::row)>(), nb::arg(), nb::arg(), nb::arg().none());

  nb::class_<Remarks>(module, "Remarks")
      .def(nb::init<std::optional<Verdict>, std::vector<Finding>, Names>())
      .def("other_warnings", other_warnings)
      .def("explain", explain)
      .def("describe", nb::overload_cast<const Remarks&, const Terms&, size_t, size_t>(describe));

  nb::class_<FitFacts>(module, "FitFacts")
      .def(nb::init<Curve, string, double, double, Loss, double, string, size_t, Stop, size_t,
                    bool>())
      .def("summary", nb::overload_cast<const FitFacts&, const Remarks&, const Terms&>(summary));

  nb::class_<ClusterFacts>(module, "ClusterFacts").def(nb::init<size_t, std::vector<Edge>, bool>());

  nb::class_<TreeFacts>(module, "TreeFacts")
      .def(nb::init<Tree, Names, string, std::vector<size_t>, std::optional<ClusterFacts>>())
      .def("describe", nb::overload_cast<const TreeFacts&, const Terms&>(describe))
      .def("summary", nb::overload_cast<const TreeFacts&, const Remarks&, const Terms&>(summary));

  module.def("describe_rows", [](size_t rows, size_t outliers, size_t off, size_t dropped) {
    return describe(RowCounts{rows, outliers, off, dropped});
  });
  module.def("describe_stop", nb::overload_cast<Stop, size_t>(describe));
  module.def("describe_columns", describe_columns);
  module.def("place_of", place_of);
  module.def("readable", readable);
}

}  // namespace midline::python
