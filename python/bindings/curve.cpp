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

Projection project(const Curve& curve, const Points& points, const PerRow& given, Missing missing,
                   int threads) {
  const MatrixView matrix = view(points);
  const ProjectOptions options = placing(given, missing, threads);
  return without_gil([&] { return curve.project(matrix, options); });
}

auto run_profile(const Curve& curve, const Values& position, const Values& distance,
                 const std::optional<Values>& weights, std::size_t count) {
  Profile found = without_gil(
      [&] { return profile(curve, span(position), span(distance), span(weights), count); });
  return std::tuple(to_array(std::move(found.position)), to_array(std::move(found.points)),
                    to_array(std::move(found.curvature)), to_array(std::move(found.width)),
                    to_array(std::move(found.density)));
}

}  // namespace

void bind_curve(nb::module_& module) {
  nb::enum_<Missing>(module, "Missing")
      .value("error", Missing::kError)
      .value("drop", Missing::kDrop)
      .value("partial", Missing::kPartial);

  nb::class_<LonLat>(module, "LonLat")
      .def_ro("longitude", &LonLat::longitude)
      .def_ro("latitude", &LonLat::latitude);

  nb::class_<Projection>(module, "Projection")
      .def_prop_ro("position", column<double>(&Projection::position))
      .def_prop_ro("distance", column<double>(&Projection::distance))
      .def_prop_ro("offset", column<double>(&Projection::offset))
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
      .def_prop_ro("lonlat",
                   [](const Curve& curve) {
                     const std::optional<Chart>& chart = curve.data().chart;
                     return chart ? std::optional(chart->columns) : std::nullopt;
                   })
      .def_prop_ro("dimensions", &Curve::dimensions)
      .def_prop_ro("closed", &Curve::closed)
      .def_prop_ro("length", &Curve::length)
      .def_prop_ro("roughness", &Curve::roughness)
      .def("points", [](const Curve& curve) { return to_array(curve.data().points); })
      .def("vertices", [](const Curve& curve) { return to_array(curve.vertices()); })
      .def("at", along(&Curve::at))
      .def("tangent", along(&Curve::tangent))
      .def("curvature", along(&Curve::curvature))
      .def("project", project)
      .def("profile", run_profile, "position"_a, "distance"_a, "weights"_a.none(), "count"_a);
}

}  // namespace midline::python
