#pragma once

#include <cstddef>

#include "data/components.hpp"
#include "graph/graph.hpp"
#include "model/likelihood.hpp"
#include "search/problem.hpp"
#include "solve/estimate.hpp"

namespace midline {

/// A sample in its leading components, where candidates are fitted and scored.
struct SearchSample {
  /// `rows` must have no missing values. Each row is linked to its `links` nearest others.
  SearchSample(const Problem& problem, Sample rows, Components components, std::size_t links);

  [[nodiscard]] const Matrix& points() const { return reduced.points; }
  [[nodiscard]] std::span<const double> weights() const { return likelihood.weights(); }
  [[nodiscard]] std::size_t size() const { return reduced.size(); }
  [[nodiscard]] Setting setting(const Workers& workers = {}) const {
    return {points(), weights(), loss, pins, workers, recording, radius, groups};
  }

  /// A curve of the problem's frame in these components, and the reverse.
  [[nodiscard]] Shape reduce(const Shape& shape) const;
  [[nodiscard]] Shape lift(const Shape& shape) const;
  [[nodiscard]] Pins reduce(const Pins& given) const;

  Components space;
  Sample reduced;
  Graph neighbours;
  Likelihood likelihood;
  Pins pins;
  Loss loss;
  bool recording;
  double radius;
  /// For a tree. See place_rows.
  std::vector<std::size_t> groups{};
  /// Whether each row stands for a clump of replicates.
  bool merged = false;
  /// Added to the names of the starts, to tell them from those of an earlier sample.
  std::string suffix{};
};

/// The number of neighbours that the starts use.
inline constexpr std::size_t kNeighbours = 12;

/// The first `count` rows that were drawn, with no missing values.
Sample first_rows(const Problem& problem, std::size_t count);

/// The sample on which the search begins.
SearchSample draw_sample(const Problem& problem);

}  // namespace midline
