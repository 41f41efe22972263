#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/blocks.hpp"
#include "data/sample.hpp"
#include "data/survey.hpp"
#include "midline/fit.hpp"
#include "solve/smoother.hpp"
#include "solve/smoothness.hpp"
#include "solve/source.hpp"
#include "support/workers.hpp"

namespace midline {

/// The search runs on at most this many rows.
inline constexpr std::size_t kSearchRows = 2000;

inline constexpr std::array<std::string_view, 5> kStartFamilies = {"pca", "clusters", "tree",
                                                                   "graph", "perturbed"};

struct GivenStart {
  std::string name;
  Matrix vertices;
};

/// The checked input of a fit. Everything but `source` and `survey` is in `frame`.
struct Problem {
  const FitOptions& options;
  const Source& source;
  Workers workers;
  Survey survey;
  Frame frame;
  /// Every row that the survey drew. They are all the rows, unless there are very many.
  Sample drawn;
  Pins pins;
  std::vector<std::string> families;
  std::vector<GivenStart> given;
  Matrix roots;
  /// Empty when it is to be chosen from the data.
  std::optional<Smoothness> smoothness;
  /// Empty when it is to be decided from the data.
  std::optional<bool> closed;
  /// Whether an observer wants to see each step.
  bool observed;
  /// `drawn` as `completed` gives it, if it has gaps.
  std::optional<Sample> without_gaps{};

  [[nodiscard]] const Sample& complete() const { return without_gaps ? *without_gaps : drawn; }

  [[nodiscard]] bool tries(std::string_view family) const {
    return std::find(families.begin(), families.end(), family) != families.end();
  }
  /// Null unless the user gave a start of this name.
  [[nodiscard]] const GivenStart* given_start(std::string_view name) const {
    const auto found = std::ranges::find(given, name, &GivenStart::name);
    return found == given.end() ? nullptr : &*found;
  }
};

/// How the rows of a fit with these options are placed on its curve.
inline ProjectOptions placing(const FitOptions& options, const std::function<void()>& poll) {
  return {options.missing, options.threads, poll, options.time, options.passes};
}

/// Throws InputError for options or rows that cannot be used.
Problem prepare(const Source& source, const FitOptions& options, const Observer& observer);

/// Reads the rows again, and draws this many times as many.
void draw_more(Problem& problem, std::size_t factor);

}  // namespace midline
