#include "bindings.hpp"

namespace midline::python {

void bind_tables(nb::module_& module) {
  nb::class_<Label>(module, "Label")
      .def(nb::init<std::string, std::optional<double>>())
      .def_ro("text", &Label::text)
      .def_ro("number", &Label::number);

  using Labels = std::vector<Label>;
  module.def("order_labels", [](const Labels& labels) { return order_labels(labels); });
  module.def("find_label",
             [](const Labels& labels, const Label& wanted) { return find_label(labels, wanted); });
  module.def("find_lineage", [](const std::vector<std::string>& leaves, const Label& wanted,
                                std::size_t first) { return find_lineage(leaves, wanted, first); });

  module.def("may_name_rows", may_name_rows);
  module.def("names_rows", [](const std::string& name, const std::optional<Values>& values) {
    return names_rows(name, values ? std::optional(span(*values)) : std::nullopt);
  });
  module.def(
      "find_lonlat",
      [](const std::vector<std::string>& names, std::optional<bool> lonlat, bool standardize) {
        return find_lonlat(names, lonlat, standardize);
      },
      nb::arg("names"), nb::arg("lonlat").none(), nb::arg("standardize"));
  module.def("read_times",
             [](const std::vector<std::string>& texts) { return to_array(read_times(texts)); });
  module.def("check_stages", [](const std::vector<std::string>& texts) { check_stages(texts); });
  module.def("refuse_row_counters",
             [](const Points& points) { refuse_row_counters(view(points)); });
  module.def("available_memory", [] { return available_resources().memory; });
}

}  // namespace midline::python
