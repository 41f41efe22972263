#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "data/components.hpp"
#include "midline/matrix.hpp"
#include "solve/sums.hpp"
#include "solve/update.hpp"

namespace midline {

/// The lengths over which lineages are smoothed. A fork is a real corner, so there it is shorter.
struct Bandwidths {
  double usual = 0;
  double at_forks = 0;
};

/// Splines on the same knots that share their first coefficients. Each is as smooth as any spline,
/// and two are exactly one curve until their fork.
class Bundle {
 public:
  /// The part of a path to keep. It may reach past the path's ends.
  struct Stretch {
    const Path& path;
    double from;
    double to;
  };

  /// The fork of two lineages that leave their start in different directions.
  static constexpr double kApart = -1;

  /// `forks` has, for each pair, how far from their start they part. Spans are `step` long, so a
  /// spline runs on a little past the end of its stretch.
  Bundle(std::span<const Stretch> stretches, const Matrix& forks, double step);

  [[nodiscard]] std::size_t size() const { return shapes_.size(); }
  [[nodiscard]] const Shape& operator[](std::size_t lineage) const { return shapes_[lineage]; }

  /// The same curves, from the coordinates of `space` to those that it was found in.
  [[nodiscard]] Bundle lifted(const Components& space) const;

  /// The smoother of one lineage, were it alone.
  [[nodiscard]] Smoother smoother(std::size_t lineage, const Sums& sums,
                                  Bandwidths bandwidths) const;
  /// One step of the smoother on the sum of the lineages' criteria. All are
  /// then made to start at `pin`, unless it is empty.
  void smooth(std::span<const Sums> sums, Bandwidths bandwidths, Point pin);

 private:
  void reshape();

  /// Ordered by their distance from the start, which keeps the smoother's matrix banded.
  Matrix coefficients_;
  /// For each lineage, the rows of its coefficients.
  std::vector<std::vector<std::size_t>> rows_;
  /// For each lineage, where others leave it.
  std::vector<std::vector<double>> forks_;
  std::vector<Shape> shapes_;
};

}  // namespace midline
