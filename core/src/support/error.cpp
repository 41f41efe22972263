#include "midline/error.hpp"

#include <utility>

#include "support/text.hpp"

namespace midline {
namespace {

std::string place(std::optional<std::size_t> row, std::optional<std::size_t> column) {
  std::string text;
  if (row) text = "row " + std::to_string(*row);
  if (column) text += (row ? ", column " : "column ") + std::to_string(*column);
  return text.empty() ? text : text + ": ";
}

}  // namespace

InputError::InputError(const std::string& cause, std::optional<std::size_t> row,
                       std::optional<std::size_t> column)
    : InputError(Fault{.statement = cause}, row, column) {}

InputError::InputError(Fault fault, std::optional<std::size_t> row,
                       std::optional<std::size_t> column)
    : std::invalid_argument(place(row, column) +
                            joined({fault.option, fault.statement, fault.advice}, " ")),
      place_size_(place(row, column).size()),
      fault_(std::make_shared<const Fault>(std::move(fault))),
      row_(row),
      column_(column) {}

}  // namespace midline
