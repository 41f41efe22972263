#include <utility>

#include "bindings.hpp"

namespace midline::python {
namespace {

using Names = std::vector<std::string>;

/// From what Python's json module gives. An integer that is too large becomes its digits.
Json json_of(nb::handle value, int depth) {
  std::int64_t whole = 0;
  if (value.is_none() || depth > kDeepestJson) return {};
  if (nb::isinstance<nb::float_>(value)) return {nb::cast<double>(value)};
  if (nb::isinstance<nb::bool_>(value)) return {nb::cast<bool>(value)};
  if (nb::try_cast(value, whole, false)) return {whole};
  if (nb::isinstance<nb::list>(value)) {
    Json::List list;
    for (const nb::handle item : value) list.push_back(json_of(item, depth + 1));
    return {std::move(list)};
  }
  const auto text = [](nb::handle words) {
    const auto bytes = nb::cast<nb::bytes>(nb::str(words).attr("encode")("utf-8", "replace"));
    return std::string(bytes.c_str(), bytes.size());
  };
  if (!nb::isinstance<nb::dict>(value)) return {text(value)};
  Json::Object fields;
  for (const auto [key, item] : nb::borrow<nb::dict>(value))
    fields.push_back({text(key), json_of(item, depth + 1)});
  return {std::move(fields)};
}

Loadings loadings_of(Names genes, const Points& values) {
  return {std::move(genes), view(values).copy()};
}

}  // namespace

void bind_saved(nb::module_& module) {
  nb::class_<Origin>(module, "Origin").def(nb::init<double, double, Loss>());

  nb::class_<Space>(module, "Space")
      .def_static("of",
                  [](const Points& points, Names genes, const Points& loadings) {
                    return space_of(view(points), loadings_of(std::move(genes), loadings));
                  })
      .def("check",
           [](const Space& space, const Points& points, Names genes, const Points& loadings) {
             check_space(space, view(points), loadings_of(std::move(genes), loadings));
           });

  nb::class_<SavedCurve>(module, "SavedCurve")
      .def(nb::init<Curve, std::optional<Names>, std::optional<Origin>, std::optional<Space>>())
      .def_ro("curve", &SavedCurve::curve, nb::rv_policy::copy)
      .def_ro("columns", &SavedCurve::columns)
      .def_ro("fit", &SavedCurve::fit)
      .def_ro("space", &SavedCurve::space)
      .def("to_json", [](const SavedCurve& saved) { return to_json(saved); });

  nb::class_<SavedTree>(module, "SavedTree")
      .def(nb::init<Tree, std::vector<Label>, std::optional<Names>, std::optional<Space>>())
      .def_ro("tree", &SavedTree::tree, nb::rv_policy::copy)
      .def_ro("labels", &SavedTree::labels)
      .def_ro("columns", &SavedTree::columns)
      .def_ro("space", &SavedTree::space)
      .def("to_json", [](const SavedTree& saved) { return to_json(saved); });

  nb::enum_<Wanted>(module, "Wanted")
      .value("curve", Wanted::kCurve)
      .value("tree", Wanted::kTree)
      .value("either", Wanted::kEither);
  module.def(
      "from_json",
      [](nb::handle parsed, Wanted wanted) { return from_json(json_of(parsed, 0), wanted); },
      nb::arg().none(), nb::arg());
}

}  // namespace midline::python
