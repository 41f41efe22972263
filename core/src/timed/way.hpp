#pragma once

#include <optional>
#include <vector>

#include "geometry/alignment.hpp"
#include "support/workers.hpp"
#include "timed/track.hpp"

namespace midline {

/// A polyline along all that the passes cover.
struct Way {
  Matrix vertices;
  bool closed = false;
  /// Whether it is simply the only track.
  bool is_the_track = false;
  /// A pass that is farther from it than this has left it.
  double tolerance = 0;
  /// As for a track.
  double grain = 0;

  [[nodiscard]] Guide guide(const Path& path) const { return {path, path.length() / grain}; }
};

/// Takes a track that the others follow, and lengthens it by those that go on from its ends. Where
/// `closed` is empty, it is a loop if there are several passes and it comes round to its start.
Way merge_tracks(const std::vector<Track>& tracks, std::optional<bool> closed,
                 const Workers& workers);

}  // namespace midline
