#pragma once

#include <optional>
#include <span>
#include <string>

#include "midline/matrix.hpp"

// Which columns of a table are no coordinates, the same in every language.

namespace midline {

/// Whether a column of this name can be one that `names_rows`.
bool may_name_rows(const std::string& name);

/// Whether a column only names or numbers the rows, as its name says: `id`, `Unnamed: 0`, an
/// `index` of whole numbers, or R's `X` when it counts the rows. It has no `values` if it holds
/// text.
bool names_rows(const std::string& name, std::optional<std::span<const double>> values);

/// Throws InputError, with the code "row_counter", if a column numbers the rows and is so wide that
/// it would decide the distances.
void refuse_row_counters(MatrixView points);

}  // namespace midline
