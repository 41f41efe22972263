#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

namespace midline {

/// What is wrong with some input, in parts that each interface can word in its own way.
struct Fault {
  /// For programs to test, where the English may change. docs/cpp.md lists the codes.
  std::string code = "invalid";
  /// The option at fault, if any. It is the subject of `statement`.
  std::string option{};
  std::string statement{};
  /// The way out, if that depends on the interface.
  std::string advice{};
};

/// Input that cannot be used. The place is kept apart from the cause, so that each language can
/// name it in its own way: rows from 0 or 1, a file's line, a column's name.
class InputError : public std::invalid_argument {
 public:
  explicit InputError(const std::string& cause, std::optional<std::size_t> row = {},
                      std::optional<std::size_t> column = {});
  explicit InputError(Fault fault, std::optional<std::size_t> row = {},
                      std::optional<std::size_t> column = {});

  /// The message without the place.
  [[nodiscard]] const char* cause() const noexcept { return what() + place_size_; }
  [[nodiscard]] const Fault& fault() const noexcept { return *fault_; }
  /// The row of the points (or of their weights), from 0.
  [[nodiscard]] std::optional<std::size_t> row() const noexcept { return row_; }
  /// The column of the points, from 0.
  [[nodiscard]] std::optional<std::size_t> column() const noexcept { return column_; }

 private:
  std::size_t place_size_;
  std::shared_ptr<const Fault> fault_;  // shared, so that copying the exception cannot throw
  std::optional<std::size_t> row_;
  std::optional<std::size_t> column_;
};

}  // namespace midline
