#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "geometry/segment_index.hpp"
#include "geometry/simd/kernels.hpp"

namespace midline {

/// As `Projector::project` for one row, but only from one place to another, which on a loop may be
/// round its end. It needs no index, and takes time in proportion to the pieces between them.
Foot project_between(const Path& path, std::span<double> row, Place from, Place to);

/// Finds nearest points on an indexed path. It holds working memory, so each thread needs its own.
class Projector {
 public:
  explicit Projector(const SegmentIndex& index, const Kernels& variant = kernels());

  /// Fills `feet`, and replaces each of the rows by its residual. A row with NaNs is placed by its
  /// other coordinates and has a residual of 0 in the missing ones. With none, its distance is NaN.
  void project(std::span<double> rows, std::span<Foot> feet);

  [[nodiscard]] Foot nearest(std::span<const double> row);

 private:
  [[nodiscard]] std::size_t bounds_room() const {
    return index_.levels().empty() ? 0 : room_ * SegmentIndex::kFan;
  }

  const SegmentIndex& index_;
  const Kernels& kernels_;
  std::size_t room_;
  // Left uninitialised: a long path needs the room only for a row that is equally far from all of
  // it.
  std::unique_ptr<Lead[]> leads_;
  std::unique_ptr<double[]> bounds_;
};

}  // namespace midline
