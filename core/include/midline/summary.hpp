#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "midline/fit.hpp"
#include "midline/tree.hpp"

// Results in words, the same in every language. Each text is lines with no final line end.

namespace midline {

/// What a reader calls the columns and the rows.
struct Terms {
  /// Empty if they have no names.
  std::vector<std::string> columns{};
  /// The number of the first row, column and lineage.
  std::size_t first = 0;
  /// Names a row, given its index, where its number will not do.
  std::function<std::string(std::size_t)> row{};
  std::size_t width = 100;
};

/// What is said of any result. One that midline 0.1 saved has no verdict, and so no doubts or
/// notes.
struct Remarks {
  std::optional<Verdict> verdict{};
  std::vector<Finding> findings{};
  std::vector<std::string> warnings{};
};

struct RowCounts {
  std::size_t rows;
  std::size_t outliers;
  std::size_t on_no_lineage;
  std::size_t dropped;
};

struct FitFacts {
  Curve curve;
  /// Such as `describe(RowCounts)`.
  std::string rows;
  double df;
  double penalty;
  Loss loss;
  double variance_explained;
  std::string start;
  std::size_t candidates;
  Stop stop;
  std::size_t iterations;
  /// Whether the data decided if it is closed.
  bool left_to_data;
};

/// What fitted lineages have beyond their tree.
struct ClusterFacts {
  std::size_t unlabelled;
  std::vector<Edge> rivals;
  bool converged;
};

struct TreeFacts {
  Tree tree;
  std::vector<std::string> labels;
  /// As for a fit, and the number on each lineage. Both are empty for a tree alone.
  std::string rows{};
  std::vector<std::size_t> members{};
  std::optional<ClusterFacts> fitted{};
};

std::string describe(const RowCounts& counts);
std::string describe(Stop stop, std::size_t iterations);
/// Such as "2 columns (x, y)".
std::string describe_columns(std::size_t count, const std::vector<std::string>& names);

/// The verdict, the main facts, the warnings and the findings.
std::string summary(const FitFacts& fit, const Remarks& remarks, const Terms& terms = {});
std::string summary(const TreeFacts& found, const Remarks& remarks, const Terms& terms = {});

/// The parts of those, for a summary of another layout: the clusters, the lineages and the edges by
/// their headings; and a paragraph for each finding, whose rank has a column of `margin`
/// characters.
std::vector<std::pair<std::string, std::string>> describe(const TreeFacts& found,
                                                          const Terms& terms);
std::string describe(const Remarks& remarks, const Terms& terms, std::size_t indent,
                     std::size_t margin);

/// The warnings that repeat no finding, so that a summary says each thing once.
std::vector<std::string> other_warnings(const Remarks& remarks);

/// The column and the first few rows that a finding concerns.
std::string place_of(const Finding& finding, const Terms& terms);

/// The verdict, then the doubts and the notes with their evidence.
std::string explain(const Remarks& remarks, const Terms& terms = {});

/// To this many digits or more, with no exponent for the thousands and millions.
std::string readable(double value, int digits = 3);

}  // namespace midline
