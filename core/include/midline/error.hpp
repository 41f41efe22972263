#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>

namespace midline {

/// Input that cannot be used. The place is kept apart from the cause, so that each language can
/// name it in its own way: rows from 0 or 1, a file's line, a column's name.
class InputError : public std::invalid_argument {
 public:
  explicit InputError(const std::string& cause, std::optional<std::size_t> row = {},
                      std::optional<std::size_t> column = {});

  /// The message without the place.
  [[nodiscard]] const char* cause() const noexcept { return what() + place_size_; }
  /// The row of the points (or of their weights), from 0.
  [[nodiscard]] std::optional<std::size_t> row() const noexcept { return row_; }
  /// The column of the points, from 0.
  [[nodiscard]] std::optional<std::size_t> column() const noexcept { return column_; }

 private:
  std::size_t place_size_;
  std::optional<std::size_t> row_;
  std::optional<std::size_t> column_;
};

}  // namespace midline
