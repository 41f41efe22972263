#include "midline/times.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <string_view>

#include "midline/error.hpp"
#include "support/numeric.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

constexpr std::string_view kDigits = "0123456789";

/// Takes parts off the front of a text. Once one is not there, it has `failed`.
struct Scanner {
  std::string_view rest;
  bool failed = false;

  bool takes(std::string_view any_of) {
    if (rest.empty() || any_of.find(rest[0]) == std::string_view::npos) return false;
    rest.remove_prefix(1);
    return true;
  }
  void needs(std::string_view any_of) { failed = !takes(any_of) || failed; }
  double whole(std::size_t fewest, std::size_t most, double below = kInfinity) {
    const std::size_t count = std::min({rest.find_first_not_of(kDigits), rest.size(), most});
    double value = 0;
    for (const char digit : rest.substr(0, count)) value = 10 * value + (digit - '0');
    rest.remove_prefix(count);
    failed = failed || count < fewest || value >= below;
    return value;
  }
  double fraction() {
    if (rest.size() < 2 || kDigits.find(rest[1]) == std::string_view::npos || !takes(".,"))
      return 0;
    const std::size_t before = rest.size();
    const double digits = whole(1, 30);
    return digits / std::pow(10.0, real(before - rest.size()));
  }
  /// In seconds.
  double clock() {
    double seconds = 3600 * whole(1, 6);
    needs(":");
    seconds += 60 * whole(2, 2, 60);
    if (takes(":")) seconds += whole(2, 2, 61);
    return seconds + fraction();
  }
  [[nodiscard]] std::optional<double> result(double value) const {
    return failed || !rest.empty() ? std::nullopt : std::optional(value);
  }
};

std::optional<double> date_in(std::string_view text) {
  Scanner scanner{text};
  const std::chrono::year year{static_cast<int>(scanner.whole(4, 4))};
  scanner.needs("-/");
  const std::chrono::month month{static_cast<unsigned>(scanner.whole(1, 2))};
  scanner.needs("-/");
  const std::chrono::year_month_day date{
      year, month, std::chrono::day{static_cast<unsigned>(scanner.whole(1, 2))}};
  if (scanner.failed || !date.ok()) return std::nullopt;
  double seconds =
      86'400 * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
  if (!scanner.takes("T ")) return scanner.result(seconds);
  seconds += scanner.clock();
  scanner.takes(" ");
  if (scanner.rest == "Z" || scanner.rest == "UTC") scanner.rest = {};
  const double sign = scanner.rest.starts_with('-') ? -1 : 1;
  if (scanner.takes("+-")) {
    seconds -= sign * 3600 * scanner.whole(2, 2, 24);
    scanner.takes(":");
    seconds -= sign * 60 * scanner.whole(0, 2, 60);
  }
  return scanner.result(seconds);
}

struct Reading {
  double value;
  /// The same for texts of one kind.
  std::string kind;
};

std::optional<Reading> reading_of(std::string_view text) {
  if (const std::optional<double> date = date_in(text)) return Reading{*date, "date"};
  Scanner clock{text};
  if (const std::optional<double> seconds = clock.result(clock.clock()))
    return Reading{*seconds, "clock"};
  const std::size_t first = text.find_first_of(kDigits);
  if (first == std::string_view::npos) return std::nullopt;
  std::string_view before = text.substr(0, first);
  // In "day-1" it is only a hyphen.
  const bool negative = before == "-" || before.ends_with(" -");
  before.remove_suffix(negative ? 1 : 0);
  Scanner number{text.substr(first)};
  double value = number.whole(1, 30);
  if (number.rest.starts_with('.')) value += number.fraction();
  if (number.rest.find_first_of(kDigits) != std::string_view::npos) return std::nullopt;
  std::string kind(before);
  return Reading{negative ? -value : value, kind.append("#").append(number.rest)};
}

}  // namespace

std::vector<double> read_times(std::span<const std::string> texts) {
  constexpr std::array<std::string_view, 7> kUnknown = {"",    "NA",  "N/A", "NaN",
                                                        "nan", "NaT", "null"};
  std::vector<double> times(texts.size(), kNaN);
  std::string kind;
  std::string example;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    std::string_view text = texts[i];
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    text = text.substr(0, text.find_last_not_of(' ') + 1);
    if (std::ranges::count(kUnknown, text) > 0) continue;
    const std::optional<Reading> reading = reading_of(text);
    if (reading && kind.empty()) {
      kind = reading->kind;
      example = texts[i];
    }
    if (!reading || reading->kind != kind) {
      throw InputError(
          Fault{"not_a_time", "time",
                joined({"has", quoted(texts[i]).append(","), "which has no sure place",
                        example.empty() ? "in" : "beside",
                        (example.empty() ? std::string("time") : quoted(example)).append(".")},
                       " "),
                "Give numbers, dates such as 2024-03-01 14:05:00, or one number among the same "
                "words, such as day 3."},
          i);
    }
    times[i] = reading->value;
  }
  return times;
}

}  // namespace midline
