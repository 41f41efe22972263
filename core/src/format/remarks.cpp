#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "midline/summary.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

constexpr std::size_t kMostRows = 5;

/// The text after the label, in lines that all begin in one column.
std::string hanging(const std::string& label, const std::string& text, std::size_t width) {
  std::vector<std::string> lines;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (lines.empty() || lines.back().size() + word.size() >= width) {
      lines.push_back((lines.empty() ? label : std::string(label.size(), ' ')) + word);
    } else {
      lines.back() += " " + word;
    }
  }
  return joined(lines, "\n");
}

std::string in_full(const Finding& finding, const Terms& terms) {
  std::vector<std::string> evidence;
  for (auto [name, value] : finding.evidence) {
    std::replace(name.begin(), name.end(), '_', ' ');
    evidence.push_back(name + " " + readable(value));
  }
  return joined({hanging("", finding.kind + ": " + finding.message, terms.width),
                 hanging("  where     ", place_of(finding, terms), terms.width),
                 hanging("  evidence  ", joined(evidence, "; "), terms.width),
                 hanging("  advice    ", finding.advice, terms.width)},
                "\n");
}

}  // namespace

std::string readable(double value, int digits) {
  const bool large = std::abs(value) >= std::pow(10, digits - 1) && std::abs(value) < 1e8;
  if (!large) return brief(value, digits);
  return std::string(value < 0 ? "-" : "") +
         with_commas(static_cast<std::size_t>(std::nearbyint(std::abs(value))));
}

std::vector<std::string> other_warnings(const Remarks& remarks) {
  std::vector<std::string> others = remarks.warnings;
  for (const Finding& finding : remarks.findings)
    std::erase_if(others,
                  [&](const std::string& text) { return text.starts_with(finding.message); });
  return others;
}

std::string place_of(const Finding& finding, const Terms& terms) {
  std::vector<std::string> parts;
  if (const auto column = finding.column) {
    parts.push_back("column " + (*column < terms.columns.size()
                                     ? in_quotes(terms.columns[*column])
                                     : std::to_string(*column + terms.first)));
  }
  const std::size_t shown = std::min(kMostRows, finding.rows.size());
  for (const std::size_t row : std::span(finding.rows).first(shown))
    parts.push_back(terms.row ? terms.row(row) : "row " + std::to_string(row + terms.first));
  const std::size_t more = finding.rows.size() - shown;
  return joined(parts, ", ") + (more > 0 ? " and " + counted(more, "more row") : "");
}

std::string describe(const Remarks& remarks, const Terms& terms, std::size_t indent,
                     std::size_t margin) {
  std::vector<std::string> paragraphs;
  for (const Finding& finding : remarks.findings) {
    const std::string place = place_of(finding, terms);
    const std::string see = place.empty() ? "" : "See " + place + ".";
    const bool told = remarks.verdict && remarks.verdict->reason == finding.message;
    const char* rank = finding.doubt ? "doubt" : "note";
    const std::string label =
        std::string(indent, ' ') + padded(remarks.verdict ? rank : "finding", margin);
    paragraphs.push_back(hanging(label,
                                 joined({finding.kind + ":", told ? "as above." : finding.message,
                                         see, told ? "" : finding.advice},
                                        " "),
                                 terms.width));
  }
  return joined(paragraphs, "\n");
}

std::string explain(const Remarks& remarks, const Terms& terms) {
  std::vector<std::string> sections = {remarks.verdict ? summary(*remarks.verdict) : ""};
  for (const bool doubts : {true, false}) {
    std::string heading = doubts ? "Doubts\n" : "Notes, which do not change the verdict\n";
    for (const Finding& finding : remarks.findings) {
      if (finding.doubt == doubts)
        sections.push_back(std::exchange(heading, "") + in_full(finding, terms));
    }
  }
  return joined(sections, "\n\n");
}

}  // namespace midline
