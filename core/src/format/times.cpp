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

/// A number, or an English name or its first letters.
double month_in(Scanner& scanner) {
  constexpr std::array<std::string_view, 12> kMonths = {
      "January", "February", "March",     "April",   "May",      "June",
      "July",    "August",   "September", "October", "November", "December"};
  const std::string_view word = scanner.rest.substr(0, scanner.rest.find_first_of(" -/."));
  for (std::size_t k = 0; k < kMonths.size() && word.size() >= 3; ++k) {
    if (!kMonths[k].starts_with(word)) continue;
    scanner.rest.remove_prefix(word.size());
    return real(k + 1);
  }
  return scanner.whole(1, 2);
}

/// `day_first` decides between 1/5/2025 as May and as January.
std::chrono::year_month_day day_in(Scanner& scanner, bool day_first) {
  constexpr double kLastOfThisCentury = 68;
  const std::size_t digits = scanner.rest.find_first_not_of(kDigits);
  const auto then = [&](double value) {
    scanner.takes(",");
    scanner.needs("-/. ");
    return value;
  };
  double year = 0;
  double month = 0;
  double day = 0;
  if (digits == 4) {
    year = then(scanner.whole(4, 4));
    month = then(month_in(scanner));
    day = scanner.whole(1, 2);
  } else {
    // 25-05-01 may have its year first, and 1/5/25 does not.
    const std::string_view rest = scanner.rest.substr(std::min(digits, scanner.rest.size()));
    const bool named = rest.size() > 1 && kDigits.find(rest[1]) == std::string_view::npos;
    if (digits > 0 && (day_first || named || rest.starts_with('.'))) {
      day = then(scanner.whole(1, 2));
      month = then(month_in(scanner));
    } else {
      month = then(month_in(scanner));
      day = then(scanner.whole(1, 2));
    }
    year = scanner.whole(rest.starts_with('-') && !named ? 4 : 2, 4);
    if (year < 100) year += year <= kLastOfThisCentury ? 2000 : 1900;
  }
  return {std::chrono::year{static_cast<int>(year)},
          std::chrono::month{static_cast<unsigned>(month)},
          std::chrono::day{static_cast<unsigned>(day)}};
}

std::optional<double> date_in(std::string_view text, bool day_first) {
  Scanner scanner{text};
  const std::chrono::year_month_day date = day_in(scanner, day_first);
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

std::optional<Reading> reading_of(std::string_view text, bool day_first = true) {
  if (const std::optional<double> date = date_in(text, day_first)) return Reading{*date, "date"};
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

std::vector<double> read_as(std::span<const std::string> texts, bool day_first) {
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
    const std::optional<Reading> reading = reading_of(text, day_first);
    if (reading && kind.empty()) {
      kind = reading->kind;
      example = texts[i];
    }
    if (!reading || reading->kind != kind) {
      throw InputError(
          Fault{"not_a_time", "time",
                joined({"has", in_quotes(texts[i]).append(","), "which has no sure place",
                        example.empty() ? "in" : "beside",
                        (example.empty() ? std::string("time") : in_quotes(example)).append(".")},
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

std::vector<std::size_t> order_of(std::vector<double> times) {
  std::erase_if(times, [](double time) { return std::isnan(time); });
  return sorted_order(times);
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
            joined({"has its stages in alphabetical order, with", in_quotes(in_order[later - 1]),
                    "before", in_quotes(in_order[later]).append(".")},
                   " "),
            "Put them in order, or give them as plain text."});
}

// Only the order counts, so dates that may be read both ways often need no choice.
std::vector<double> read_times(std::span<const std::string> texts) {
  const auto readable = [&](bool day_first) {
    try {
      return read_as(texts, day_first);
    } catch (const InputError&) {
      return std::vector<double>{};
    }
  };
  const auto first = std::ranges::find_if(
      texts, [](const std::string& text) { return reading_of(text) || reading_of(text, false); });
  const std::size_t digits = first == texts.end() ? 0 : first->find_first_not_of(" 0123456789");
  if (digits == 0 || digits > 3) return read_as(texts, true);
  std::vector<double> month_first = readable(false);
  if (month_first.empty()) return read_as(texts, true);
  const std::vector<double> day_first = readable(true);
  if (day_first.empty() || order_of(day_first) == order_of(month_first)) return month_first;
  throw InputError(
      Fault{"not_a_time", "time",
            "has dates whose order depends on whether the day or the month comes first.",
            "Write them as 2024-03-01."});
}

}  // namespace midline
