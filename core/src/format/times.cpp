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
constexpr double kDay = 86'400;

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
    seconds += fraction();
    for (const std::string_view half : {" AM", " am", " PM", " pm"}) {
      if (!rest.starts_with(half)) continue;
      rest.remove_prefix(half.size());
      seconds = std::fmod(seconds, kDay / 2) + (half == " PM" || half == " pm" ? kDay / 2 : 0);
    }
    return seconds;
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
      kDay * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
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
  if (const std::size_t word = text.find(" days "); word != std::string_view::npos) {
    Scanner days{text.substr(0, word)};
    Scanner more{text.substr(word + 6)};
    const std::optional<double> seconds = more.result(kDay * days.whole(1, 9) + more.clock());
    if (seconds && days.result(0)) return Reading{*seconds, "duration"};
  }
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

/// Times of day that lie close to midnight on both sides, and far apart by day, run through it.
void refuse_midnight(std::vector<double> times) {
  std::erase_if(times, [](double time) { return std::isnan(time); });
  std::ranges::sort(times);
  const double overnight = times.front() + kDay - times.back();
  const auto by_day = [&](double a, double b) { return b - a > std::max(4 * overnight, kDay / 4); };
  if (times.back() >= kDay || std::ranges::adjacent_find(times, by_day) == times.end()) return;
  throw InputError(
      Fault{"not_a_time", "time",
            "has times of day on both sides of midnight, which may come in either order.",
            "Give them their dates."});
}

}  // namespace

void check_stages(std::span<const std::string> in_order) {
  std::vector<double> values;
  for (const std::string& text : in_order) {
    const std::optional<Reading> reading = reading_of(text);
    const std::optional<Reading> first = reading_of(in_order[0]);
    if (!reading || !first || reading->kind != first->kind) return;
    values.push_back(reading->value);
  }
  const auto fall = std::ranges::is_sorted_until(values);
  if (fall == values.end() || !std::ranges::is_sorted(in_order)) return;
  const auto later = static_cast<std::size_t>(fall - values.begin());
  throw InputError(
      Fault{"not_a_time", "time",
            joined({"has its stages in alphabetical order, with", quoted(in_order[later - 1]),
                    "before", quoted(in_order[later]).append(".")},
                   " "),
            "Put them in order, or give them as plain text."});
}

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
  if (kind == "clock") refuse_midnight(times);
  return times;
}

}  // namespace midline
