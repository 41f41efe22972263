#include "midline/lineages.hpp"

#include <cstdint>

#include "bindings.hpp"

namespace midline::python {
namespace {

using namespace nb::literals;

// The arrays of these getters point into their owner, which nanobind then keeps alive.
template <typename T, typename Owner, typename Field>
auto column(Field Owner::*field) {
  return [field](Owner& owner) {
    return Array<T>(reinterpret_cast<T*>((owner.*field).data()), {(owner.*field).size()});
  };
}

template <typename Owner>
auto columns(Matrix Owner::*field) {
  return [field](Owner& owner) {
    Matrix& matrix = owner.*field;
    return Array<double>(matrix.values().data(), {matrix.rows(), matrix.cols()});
  };
}

Assignment project(const Tree& tree, const Points& points, Missing missing, int threads) {
  const MatrixView matrix = view(points);
  const ProjectOptions options{.missing = missing, .threads = threads, .poll = signal_poll()};
  return without_gil([&] { return tree.project(matrix, options); });
}

Lineages run_lineages(const Points& points, const std::optional<Codes>& clusters,
                      const std::optional<Values>& weights, const std::optional<Values>& time,
                      LineageOptions options) {
  const MatrixView matrix = view(points);
  options.weights = span(weights);
  options.time = span(time);
  options.clusters = span(clusters);
  const auto poll = signal_poll();
  return without_gil([&] { return lineages(matrix, options, poll); });
}

void bind_tree(nb::module_& module) {
  nb::class_<Edge>(module, "Edge")
      .def(nb::init<std::size_t, std::size_t, double>())
      .def_ro("source", &Edge::from)
      .def_ro("target", &Edge::to)
      .def_ro("support", &Edge::support);

  nb::class_<Assignment>(module, "Assignment")
      .def_prop_ro("position", columns(&Assignment::position))
      .def_prop_ro("weights", columns(&Assignment::weights))
      .def_prop_ro("mean_position", column<double>(&Assignment::mean_position))
      .def_prop_ro("distance", column<double>(&Assignment::distance))
      .def_prop_ro("outlier", column<bool>(&Assignment::outlier));

  nb::class_<Tree>(module, "Tree")
      .def_prop_ro("paths", [](const Tree& tree) { return tree.data().paths; })
      .def_prop_ro("curves", [](const Tree& tree) { return tree.data().curves; })
      .def_prop_ro("edges", [](const Tree& tree) { return tree.data().edges; })
      .def("shared_length", &Tree::shared_length)
      .def("project", project);
}

}  // namespace

void bind_lineages(nb::module_& module) {
  bind_tree(module);

  nb::class_<LineageOptions>(module, "LineageOptions")
      .def(nb::init<>())
      .def_rw("labels", &LineageOptions::labels)
      .def_rw("root_label", &LineageOptions::root_label)
      .def_rw("root_rows", &LineageOptions::root_rows)
      .def_rw("other_roots", &LineageOptions::other_roots)
      .def_rw("ends", &LineageOptions::ends)
      .def_rw("lonlat", &LineageOptions::lonlat, nb::arg().none())
      .def_rw("df", &LineageOptions::df)
      .def_rw("standardize", &LineageOptions::standardize)
      .def_rw("missing", &LineageOptions::missing)
      .def_rw("resamples", &LineageOptions::resamples)
      .def_rw("seed", &LineageOptions::seed)
      .def_rw("threads", &LineageOptions::threads);

  // The tree is copied out, cheaply, so that keeping it does not keep the rows alive.
  nb::class_<Lineages>(module, "Lineages")
      .def_ro("tree", &Lineages::tree, nb::rv_policy::copy)
      .def_ro("rows", &Lineages::rows)
      .def_prop_ro("clusters", column<std::int32_t>(&Lineages::clusters))
      .def_ro("labels", &Lineages::labels)
      .def_ro("sources", &Lineages::sources)
      .def_prop_ro("centres", columns(&Lineages::centres))
      .def_ro("rivals", &Lineages::rivals)
      .def_ro("plausible", &Lineages::plausible)
      .def_ro("df", &Lineages::df)
      .def_ro("converged", &Lineages::converged)
      .def_ro("findings", &Lineages::findings)
      .def_ro("verdict", &Lineages::verdict)
      .def_ro("warnings", &Lineages::warnings);

  module.attr("most_clusters") = kMostClusters;
  module.def("lineages", run_lineages, "points"_a, "clusters"_a.none(), "weights"_a.none(),
             "time"_a.none(), "options"_a);
}

}  // namespace midline::python
