#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace midline {

/// A number for a message, to this many significant digits.
std::string brief(double value, int digits = 3);

inline std::string percent(double share) { return brief(std::round(1000 * share) / 10) + "%"; }

/// "12,345".
std::string with_commas(std::size_t count);

/// "1 row", "2 rows".
std::string counted(std::size_t count, const std::string& noun);

inline std::string in_quotes(const std::string& label) { return '"' + label + '"'; }

/// With spaces after it, at least one, up to this width.
std::string padded(std::string text, std::size_t width);

/// Those that are not empty.
std::string joined(const std::vector<std::string>& parts, const std::string& between);

/// With commas between, and a count of those past the first `most`.
std::string first_few(std::vector<std::string> parts, std::size_t most);

/// The same for labels, which are quoted.
std::string listed(std::span<const std::string> labels);

}  // namespace midline
