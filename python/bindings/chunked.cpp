#include "midline/chunked.hpp"

#include <cstddef>
#include <utility>

#include "bindings.hpp"

namespace midline::python {
namespace {

using namespace nb::literals;

std::vector<Message> messages(const std::vector<Values>& arrays) {
  std::vector<Message> copies;
  copies.reserve(arrays.size());
  for (const Values& array : arrays) copies.emplace_back(span(array).begin(), span(array).end());
  return copies;
}

Array<double> run_answer(const Values& question, const Points& chunk,
                         const std::optional<Values>& weights, std::size_t first_row) {
  const MatrixView matrix = view(chunk);
  return to_array(
      without_gil([&] { return answer(span(question), matrix, span(weights), first_row); }));
}

Array<double> run_combine(const Values& question, const std::vector<Values>& answers) {
  return to_array(without_gil([&] { return combine(span(question), messages(answers)); }));
}

Fit run_fit(std::size_t rows, std::size_t cols, bool weighted, const nb::callable& ask,
            const Starts& starts, FitOptions options, const std::optional<nb::callable>& on_step) {
  add_starts(starts, options);
  const auto ask_python = [&ask](const Message& question) {
    const nb::gil_scoped_acquire acquire;
    return messages(nb::cast<std::vector<Values>>(ask(to_array(question))));
  };
  const ChunkedRows chunks{.rows = rows, .cols = cols, .ask = ask_python, .weighted = weighted};
  const Observer observer = observer_for(on_step);
  return without_gil([&] { return fit(chunks, options, observer); });
}

}  // namespace

void bind_chunked(nb::module_& module) {
  module.def("answer", run_answer, "question"_a, "chunk"_a, "weights"_a.none(), "first_row"_a);
  module.def("combine", run_combine, "question"_a, "answers"_a);
  module.def("fit_chunks", run_fit, "rows"_a, "cols"_a, "weighted"_a, "ask"_a, "starts"_a,
             "options"_a, "on_step"_a.none());
}

}  // namespace midline::python
