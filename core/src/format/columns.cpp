#include "midline/columns.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <string_view>
#include <vector>

#include "data/survey.hpp"
#include "midline/error.hpp"
#include "support/numeric.hpp"

namespace midline {
namespace {

/// Fewer may count up by chance.
constexpr std::size_t kFewestRows = 10;
constexpr std::size_t kRowsMeasured = 1000;

enum class Sign { kNone, kAlways, kIfWhole, kIfCounting };

/// What pandas, R, readr and AnnData call row names once they have become a column.
Sign sign_of(std::string_view name) {
  constexpr std::array<std::string_view, 10> kNames = {
      "id",      "Id",       "ID",       "Unnamed: 0", "obs_names",
      "rowname", "rownames", "row.name", "row.names",  "Row.names"};
  if (std::ranges::count(kNames, name) > 0 || name.starts_with("Unnamed: 0.") ||
      name.starts_with("__index_level_"))
    return Sign::kAlways;
  if (name == "index" || name == "Index" || name == "INDEX" || name == "level_0")
    return Sign::kIfWhole;
  return name == "X" || name == "X.1" || name == "...1" ? Sign::kIfCounting : Sign::kNone;
}

bool is_whole(double value) { return value == std::floor(value); }

/// Whether these are the numbers from 0 or 1 on, in any order.
template <typename Value>
bool counts_rows(std::size_t rows, const Value& value) {
  std::vector<bool> seen;
  for (std::size_t i = 0; i < rows; ++i) {
    const double each = value(i);
    if (!(is_whole(each) && each >= 0 && each <= real(rows))) return false;
    seen.resize(rows + 1);
    if (seen[static_cast<std::size_t>(each)]) return false;
    seen[static_cast<std::size_t>(each)] = true;
  }
  return rows > 0 && !(seen.front() && seen.back());
}

/// As row numbers are once some rows have been left out.
template <typename Value>
bool skips_upward(std::size_t rows, const Value& value) {
  constexpr double kMostSkipped = 10;
  for (std::size_t i = 0; i < rows; ++i) {
    if (!is_whole(value(i)) || value(i) <= (i == 0 ? -1 : value(i - 1))) return false;
  }
  return rows >= kFewestRows && value(rows - 1) <= kMostSkipped * real(rows);
}

double variance_of(MatrixView points, std::size_t column) {
  Spread spread;
  for (std::size_t i = 0; i < points.rows(); i += points.rows() / kRowsMeasured + 1) {
    if (std::isfinite(points(i, column))) spread.merge({1, points(i, column), 0});
  }
  return spread.weight > 0 ? spread.squares / spread.weight : 0;
}

/// A name's letters in lower case, less what GBIF, Movebank and loggers put about it.
std::string stem_of(const std::string& name) {
  std::string stem;
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < 128 && std::isalnum(byte) != 0) stem += static_cast<char>(std::tolower(byte));
  }
  for (const std::string_view word : {"decimal", "location", "gps"}) {
    if (stem.starts_with(word)) stem.erase(0, word.size());
  }
  for (const std::string_view word : {"degrees", "deg", "dd"}) {
    if (stem.ends_with(word)) stem.resize(stem.size() - word.size());
  }
  return stem;
}

}  // namespace

std::optional<LonLat> find_lonlat(std::span<const std::string> names, std::optional<bool> lonlat,
                                  bool standardize) {
  if (!lonlat.value_or(!standardize)) return std::nullopt;
  std::vector<std::size_t> east;
  std::vector<std::size_t> north;
  for (std::size_t j = 0; j < names.size(); ++j) {
    const std::string stem = stem_of(names[j]);
    if (stem == "lon" || stem == "long" || stem == "lng" || stem == "longitude") east.push_back(j);
    if (stem == "lat" || stem == "latitude") north.push_back(j);
  }
  if (east.size() == 1 && north.size() == 1) return LonLat{east[0], north[0]};
  return lonlat ? std::optional(LonLat{}) : std::nullopt;
}

bool may_name_rows(const std::string& name) { return sign_of(name) != Sign::kNone; }

bool names_rows(const std::string& name, std::optional<std::span<const double>> values) {
  const Sign sign = sign_of(name);
  if (sign == Sign::kNone || sign == Sign::kAlways || !values) return sign != Sign::kNone;
  if (sign == Sign::kIfWhole) return std::ranges::all_of(*values, is_whole);
  const auto value = [&](std::size_t i) { return (*values)[i]; };
  return counts_rows(values->size(), value) || skips_upward(values->size(), value);
}

void refuse_row_counters(MatrixView points) {
  for (std::size_t j = 0; j < points.cols() && points.cols() > 1 && points.rows() >= kFewestRows;
       ++j) {
    if (!counts_rows(points.rows(), [&](std::size_t i) { return points(i, j); })) continue;
    double others = 0;
    for (std::size_t k = 0; k < points.cols(); ++k) others += k == j ? 0 : variance_of(points, k);
    if (variance_of(points, j) <= others) continue;
    throw InputError(Fault{"row_counter", "",
                           "it counts the rows, and as a coordinate it would decide the distances.",
                           "Leave it out or, if it is one, name all the coordinates in columns."},
                     {}, j);
  }
}

}  // namespace midline
