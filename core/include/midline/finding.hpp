#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace midline {

/// Something that a check noticed: a reason to doubt the result, or a note.
struct Finding {
  /// One of underfit, root_inside, not_converged, start_sensitive, smoothing_sensitive,
  /// tied_projections, single_point_bend, outliers, gap, loop, branching, no_curve,
  /// time_conflict and unequal_scales. Lineages also have disconnected, split_cluster, weak_edge,
  /// scattered_cluster, mixed_cluster and unlabelled_branch.
  std::string kind;
  /// A plain sentence. It names no row or column, as each language counts and names them its own
  /// way.
  std::string message;
  /// What to try, as a sentence.
  std::string advice;
  /// The measurements behind it, by name.
  std::vector<std::pair<std::string, double>> evidence{};
  /// The rows involved, from 0. Empty when it concerns the fit as a whole.
  std::vector<std::size_t> rows{};
  /// The column involved, from 0.
  std::optional<std::size_t> column{};
  /// The clusters involved, as indices into the labels of a set of lineages.
  std::vector<std::size_t> clusters{};
  /// Whether it makes the result doubtful. A note leaves it sound.
  bool doubt = false;
};

enum class Trust {
  kSound,     ///< No check found a reason for doubt.
  kDoubtful,  ///< Some finding is a doubt.
  kNoCurve,   ///< A cloud with no structure explains the rows as well.
};

/// How far to trust a curve, or a set of lineages.
struct Verdict {
  Trust trust = Trust::kSound;
  /// From 0 to 1: how well the order agrees with those of the other plausible routes.
  double stability = 1;
  /// Why, as one sentence, and what to try, as another. A sound result needs no advice.
  std::string reason{};
  std::string advice{};
};

/// "sound", "doubtful" or "no_curve".
std::string name_of(Trust trust);

/// The first line of a summary: the trust, the stability, the reason and the advice.
std::string summary(const Verdict& verdict);

}  // namespace midline
