#include <new>
#include <utility>

#include "bindings.hpp"

namespace midline::python {
namespace {

using namespace nb::literals;

/// A getter whose array points into the projection, which nanobind then keeps alive.
template <typename T, typename Field>
auto column(Field Projection::*field) {
  return [field](Projection& rows) {
    return Array<T>(reinterpret_cast<T*>((rows.*field).data()), {(rows.*field).size()});
  };
}

/// A method of Curve that maps positions to one row or value each.
template <typename Method>
auto along(Method method) {
  return [method](const Curve& curve, const Values& positions) {
    return to_array(without_gil([&] { return (curve.*method)(span(positions)); }));
  };
}

/// A function that makes a Curve from points.
auto through(Curve (*make)(MatrixView, bool)) {
  return [make](const Points& points, bool closed) {
    const MatrixView matrix = view(points);
    return without_gil([&] { return make(matrix, closed); });
  };
}

void construct(Curve* self, int degree, bool closed, const Points& points,
               std::vector<double> centre, std::vector<double> scale, std::vector<double> cutoff) {
  new (self) Curve({.degree = degree,
                    .closed = closed,
                    .points = view(points).copy(),
                    .centre = std::move(centre),
                    .scale = std::move(scale),
                    .cutoff = std::move(cutoff)});
}

Projection project(const Curve& curve, const Points& points, Missing missing, int threads) {
  const MatrixView matrix = view(points);
  const ProjectOptions options{.missing = missing, .threads = threads, .poll = signal_poll()};
  return without_gil([&] { return curve.project(matrix, options); });
}

}  // namespace

void bind_curve(nb::module_& module) {
  nb::enum_<Missing>(module, "Missing")
      .value("error", Missing::kError)
      .value("drop", Missing::kDrop)
      .value("partial", Missing::kPartial);

  nb::class_<Projection>(module, "Projection")
      .def_prop_ro("position", column<double>(&Projection::position))
      .def_prop_ro("distance", column<double>(&Projection::distance))
      .def_prop_ro("outlier", column<bool>(&Projection::outlier));

  nb::class_<Curve>(module, "Curve")
      .def("__init__", construct, "degree"_a, "closed"_a, "points"_a, "centre"_a, "scale"_a,
           "cutoff"_a)
      .def_static("spline", through(&Curve::spline))
      .def_static("polyline", through(&Curve::polyline))
      .def_prop_ro("degree", [](const Curve& curve) { return curve.data().degree; })
      .def_prop_ro("centre", [](const Curve& curve) { return curve.data().centre; })
      .def_prop_ro("scale", [](const Curve& curve) { return curve.data().scale; })
      .def_prop_ro("cutoff", [](const Curve& curve) { return curve.data().cutoff; })
      .def_prop_ro("dimensions", &Curve::dimensions)
      .def_prop_ro("closed", &Curve::closed)
      .def_prop_ro("length", &Curve::length)
      .def_prop_ro("roughness", &Curve::roughness)
      .def("points", [](const Curve& curve) { return to_array(curve.data().points); })
      .def("vertices", [](const Curve& curve) { return to_array(curve.vertices()); })
      .def("at", along(&Curve::at))
      .def("tangent", along(&Curve::tangent))
      .def("curvature", along(&Curve::curvature))
      .def("project", project);
}

}  // namespace midline::python
