#pragma once

#include <span>
#include <string>
#include <vector>

namespace midline {

/// Times that were written as text, as numbers in the same order. All must be of one kind: dates
/// whose order is not in doubt, with or without a time of day and a zone; times of day, unless they
/// pass midnight; durations as pandas writes them; or one number among the same words, such as "day
/// 3" or "E7.5". Empty text and "NA" give NaN. Throws InputError for any other, with its index as
/// the row.
std::vector<double> read_times(std::span<const std::string> texts);

/// Throws InputError if ordered categories are only in alphabetical order, against their numbers.
void check_stages(std::span<const std::string> in_order);

}  // namespace midline
