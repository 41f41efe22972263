#include <exception>

#include "bindings.hpp"

namespace midline::python {
namespace {

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    const nb::object type = nb::module_::import_("midline._errors").attr("InputError");
    const Fault& fault = error.fault();
    const nb::object raised =
        type(fault.statement, error.row(), error.column(), nb::arg("code") = fault.code,
             nb::arg("option") = fault.option, nb::arg("advice") = fault.advice);
    PyErr_SetObject(type.ptr(), raised.ptr());
  }
}

}  // namespace
}  // namespace midline::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's signature
  module.doc() = "The compiled core. Use it through the midline package.";
  // Objects that the interpreter still holds at exit are no news to a user.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(midline::python::translate);
  midline::python::bind_curve(module);
  midline::python::bind_verdict(module);
  midline::python::bind_fit(module);
  midline::python::bind_chunked(module);
  midline::python::bind_diagnose(module);
  midline::python::bind_classic(module);
  midline::python::bind_lineages(module);
  midline::python::bind_tree_checks(module);
  midline::python::bind_trends(module);
  midline::python::bind_tables(module);
  midline::python::bind_saved(module);
  midline::python::bind_summary(module);
}
