#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/blocks.hpp"
#include "data/sample.hpp"
#include "data/survey.hpp"
#include "fitting/smoothness.hpp"
#include "fitting/source.hpp"
#include "midline/fit.hpp"
#include "smoothing/smoother.hpp"
#include "support/workers.hpp"

namespace midline {

/// The search runs on at most this many rows.
inline constexpr std::size_t kSearchRows = 2000;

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
  Sample pool;
  Pins pins;
  std::vector<std::string> families;
  std::vector<GivenStart> given;
  Matrix roots;
  /// Empty when it is to be chosen from the data.
  std::optional<Smoothness> smoothness;
};

/// Throws InputError for options or rows that cannot be used.
Problem prepare(const Source& source, const FitOptions& options, const Observer& observer);

/// Surveys the rows again, for this many times the pool.
Sample larger_pool(const Problem& problem, std::size_t factor);

}  // namespace midline
