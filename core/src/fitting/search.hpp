#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/components.hpp"
#include "fitting/narrator.hpp"
#include "fitting/problem.hpp"
#include "fitting/trial.hpp"

namespace midline {

/// A sample in its leading components, where trials are fitted and scored.
class Field {
 public:
  /// `sample` must have no missing values.
  Field(const Problem& problem, Sample sample, Components components, bool recording);

  [[nodiscard]] Arena arena() const {
    return {cloud.points, cloud.weights, loss_, pins, recording_};
  }

  /// A trial in the problem's frame, brought here and judged.
  [[nodiscard]] Trial judged(Trial trial) const;

  Components space;
  Pins pins;
  /// Found only for a sample of a size to search on.
  std::vector<std::vector<Link>> neighbours;
  Cloud cloud;

 private:
  Loss loss_;
  bool recording_;
};

/// The first `count` rows of the pool, with no missing values.
Sample first_rows(const Problem& problem, std::size_t count);

/// The field of the search.
Field search_field(const Problem& problem, bool recording);

/// Brings trials from the coordinates of `space` to the problem's frame.
void lift(std::vector<Trial>& trials, const Components& space);

/// Fits every start on the field, and tunes the smoothness of the leaders. The best comes first.
/// `suffix` is added to the starts' names. Perturbations are of `varied`, or else of the best
/// start.
std::vector<Trial> race(const Problem& problem, const Field& field, Narrator& narrator,
                        const std::string& suffix = "", const std::optional<Trial>& varied = {});

/// The outcome of the search: trials in the problem's frame, the best first.
std::vector<Trial> search(const Problem& problem, Narrator& narrator);

}  // namespace midline
