#include "solve/objective.hpp"

#include <algorithm>
#include <utility>

#include "geometry/projector.hpp"
#include "support/memory.hpp"

namespace midline {

Projection LastProjection::on(const Curve& curve, MatrixView points,
                              const ProjectOptions& options) && {
  if (!std::ranges::equal(curve.geometry().index.path().coefficients(), coefficients)) {
    rows = {};
    return curve.project(points, options);
  }
  flag_outliers(curve, rows, {options.threads, options.poll});
  return std::move(rows);
}

LocalObjective::LocalObjective(Rows rows, const Frame* frame, const LossScale& scale,
                               Workers workers, LastProjection* last)
    : Objective(scale), rows_(rows), frame_(frame), workers_(std::move(workers)), last_(last) {}

Sums LocalObjective::sums(const SegmentIndex& index) {
  if (cutoffs_.size() != rows_.size()) {
    cutoffs_ = filled(rows_.size(), scale_.tube.cutoff[0]);
    if (scale_.tube.cutoff.size() > 1) {
      // A descent usually begins on the reference curve, and then one pass serves for both.
      Sums on_reference = pass(scale_.reference, true);
      const auto own = index.path().coefficients();
      const auto reference = scale_.reference.path().coefficients();
      if (std::equal(own.begin(), own.end(), reference.begin(), reference.end()))
        return on_reference;
    }
    return pass(index, false);
  }
  if (last_ == nullptr || index.path().closed()) return pass(index, false);

  // By way of Bezier points, so that the rows get the very bits that the finished curve gives them.
  const SegmentIndex finished(Path::from_bezier(index.path().bezier(), 3, false));
  if (finished.path().pieces() != index.path().pieces()) return pass(index, false);
  last_->coefficients.assign(finished.path().coefficients().begin(),
                             finished.path().coefficients().end());
  make_room(last_->rows, rows_.size(), index.path().dimensions() == 2, workers_);
  return pass(finished, false, &last_->rows);
}

Sums LocalObjective::pass(const SegmentIndex& index, bool freezing, Projection* out) {
  const Path& path = index.path();
  const EndRule rule = end_rule(path);
  const Chunks chunks(rows_.size(), path.dimensions(), path.pieces());
  const auto sum_chunk = [&](std::size_t chunk) {
    Sums part(path);
    Projector projector(index);
    Blocks blocks(rows_, frame_, chunks.begin(chunk), chunks.end(chunk));
    std::vector<Foot> room(blocks.capacity());
    while (blocks.next()) {
      const auto feet = std::span(room).first(blocks.count());
      const auto cutoffs = std::span(cutoffs_).subspan(blocks.first(), blocks.count());
      projector.project(blocks.values(), feet);
      for (std::size_t i = 0; freezing && i < feet.size(); ++i)
        cutoffs[i] = scale_.tube.at(path, feet[i].place);
      if (out != nullptr) {
        record_feet(path, feet, blocks.first(), *out);
        record_sides(path, feet, blocks.values(), blocks.first(), *out);
      }
      const auto weights = rows_.weights.empty()
                               ? rows_.weights
                               : rows_.weights.subspan(blocks.first(), blocks.count());
      part.add(path, rule, feet, blocks.values(), weights, cutoffs);
    }
    return part;
  };

  // Chunks are summed in index order, so the result does not depend on the number of threads. Only
  // a wave of them is held at a time.
  constexpr std::size_t kWave = 64;
  if (chunks.count() == 1) {
    workers_.poll();
    return sum_chunk(0);
  }
  Sums total(path);
  for (std::size_t first = 0; first < chunks.count(); first += kWave) {
    std::vector<Sums> parts(std::min(kWave, chunks.count() - first));
    workers_.run(parts.size(), [&](std::size_t k) { parts[k] = sum_chunk(first + k); });
    for (const Sums& part : parts) total.merge(part);
  }
  return total;
}

}  // namespace midline
