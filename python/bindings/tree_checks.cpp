#include "midline/tree_checks.hpp"

#include <cstdint>
#include <new>
#include <utility>

#include "bindings.hpp"

namespace midline::python {
namespace {

using namespace nb::literals;

/// What the checks need of lineages and of their options. The findings stay with the caller.
struct FittedLineages {
  Lineages found;
  std::vector<double> weights;
  LineageOptions rules;

  [[nodiscard]] LineageOptions options() const {
    LineageOptions all = rules;
    all.weights = weights;
    return all;
  }
};

void construct(FittedLineages* self, Tree tree, const Codes& clusters, std::vector<double> df,
               std::vector<PlausibleTree> plausible, const std::optional<Values>& weights,
               LineageOptions options) {
  const std::span<const double> given = span(weights);
  new (self) FittedLineages{{.tree = std::move(tree),
                             .clusters = {clusters.data(), clusters.data() + clusters.size()},
                             .plausible = std::move(plausible),
                             .df = std::move(df)},
                            {given.begin(), given.end()},
                            std::move(options)};
}

TreeDiagnosis run_diagnose(const FittedLineages& fitted, const Points& points) {
  const MatrixView matrix = view(points);
  return without_gil(
      [&] { return diagnose(matrix, fitted.found, fitted.options(), signal_poll()); });
}

TreeBootstrap run_bootstrap(const FittedLineages& fitted, const Points& points,
                            std::size_t replicates) {
  const MatrixView matrix = view(points);
  return without_gil(
      [&] { return bootstrap(matrix, fitted.found, fitted.options(), replicates, signal_poll()); });
}

Array<double> run_interval(const TreeBootstrap& refits, const Points& points, double level,
                           std::optional<std::size_t> lineage, Missing missing, int threads) {
  const MatrixView matrix = view(points);
  const ProjectOptions options{.missing = missing, .threads = threads, .poll = signal_poll()};
  return to_array(without_gil([&] { return interval(refits, matrix, level, lineage, options); }));
}

}  // namespace

void bind_tree_checks(nb::module_& module) {
  nb::class_<PlausibleTree>(module, "PlausibleTree")
      .def(nb::init<std::vector<std::vector<std::size_t>>, double, double>())
      .def_ro("paths", &PlausibleTree::paths)
      .def_ro("share", &PlausibleTree::share)
      .def_ro("agreement", &PlausibleTree::agreement);

  nb::class_<TreeRefit>(module, "TreeRefit")
      .def_ro("tree", &TreeRefit::tree, nb::rv_policy::copy)
      .def_ro("share", &TreeRefit::share)
      .def_ro("agreement", &TreeRefit::agreement)
      .def_ro("order_agreement", &TreeRefit::order_agreement);

  nb::class_<TreeDiagnosis>(module, "TreeDiagnosis")
      .def_ro("trees", &TreeDiagnosis::trees)
      .def_ro("rows_used", &TreeDiagnosis::rows_used);

  nb::class_<TreeReplicate>(module, "TreeReplicate")
      .def(nb::init<Tree, double, double>())
      .def_ro("tree", &TreeReplicate::tree, nb::rv_policy::copy)
      .def_ro("offset", &TreeReplicate::offset)
      .def_ro("slope", &TreeReplicate::slope);

  nb::class_<TreeBootstrap>(module, "TreeBootstrap")
      .def(nb::init<Tree, TreeReplicate, std::vector<TreeReplicate>>())
      .def_ro("centre", &TreeBootstrap::centre)
      .def_ro("replicates", &TreeBootstrap::replicates)
      .def("interval", run_interval, "points"_a, "level"_a, "lineage"_a.none(), "missing"_a,
           "threads"_a);

  nb::class_<FittedLineages>(module, "FittedLineages")
      .def("__init__", construct, "tree"_a, "clusters"_a, "df"_a, "plausible"_a, "weights"_a.none(),
           "options"_a)
      .def("diagnose", run_diagnose)
      .def("bootstrap", run_bootstrap);
}

}  // namespace midline::python
