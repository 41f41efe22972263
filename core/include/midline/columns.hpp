#pragma once

#include <optional>
#include <span>
#include <string>

#include "midline/curve.hpp"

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

/// The columns that are degrees, if any are. `lonlat` is what the user said. Unless that is false,
/// two columns with the usual names are, in any case and either order; standardised ones only if it
/// is true. If it is true and there are no such names, the first two are longitude and latitude.
std::optional<LonLat> find_lonlat(std::span<const std::string> names, std::optional<bool> lonlat,
                                  bool standardize);

}  // namespace midline
