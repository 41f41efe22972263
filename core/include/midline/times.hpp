#pragma once

#include <span>
#include <string>
#include <vector>

namespace midline {

/// Times that were written as text, as numbers in the same order. All must be of one kind: dates
/// as in ISO 8601, with or without a time of day and a zone; times of day; or one number among the
/// same words, such as "day 3" or "E7.5". Empty text and "NA" give NaN. Throws InputError for any
/// other, with its index as the row.
std::vector<double> read_times(std::span<const std::string> texts);

}  // namespace midline
