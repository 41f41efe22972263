#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "geometry/path.hpp"
#include "geometry/simd/kernels.hpp"
#include "support/numeric.hpp"

namespace midline {

/// Counts the rows near the ends of an open curve, to find where it should stop. The criterion
/// cannot say, since a straight extension is free. The counts add across chunks of rows.
struct EndCounts {
  /// Bins of a quarter of the allowed gap, from two gaps inside an end to fourteen beyond it.
  static constexpr std::size_t kBins = 64;
  static constexpr double kBinsPerGap = 4;
  static constexpr double kGapsInside = 2;

  struct Bin {
    double rows = 0;
    /// How far past the end the outermost of them lies. Negative is inside.
    double outermost = -kInfinity;
  };

  std::array<std::array<Bin, kBins>, 2> bins{};
  std::array<double, 2> outermost = {-kInfinity, -kInfinity};
  /// Rows in a shell around the tube, which show how thickly outliers lie about the curve.
  double background = 0;
  /// All the outliers that lie alongside the curve.
  double strays = 0;
  /// The positions between which another inlier would change nothing.
  std::array<double, 2> routine = {kInfinity, -kInfinity};

  void merge(const EndCounts& other);
};

class EndRule {
 public:
  EndRule(const Path& path, std::array<double, 2> gap);

  /// Takes out of the residual of a row beyond an end the part that runs along the curve. This rule
  /// moves the ends, so rows that it has turned down must not drag them out.
  void count(const Foot& foot, std::span<double> residual, double cutoff, EndCounts& counts) const {
    const double position = path_.rough_position(foot.place);
    // Most rows are inliers, and lie farther in than some already counted.
    const bool routine = position > counts.routine[0] && position < counts.routine[1] &&
                         foot.squared_distance <= cutoff * cutoff;
    if (!routine) count_slowly(foot, residual, cutoff, counts);
  }

  /// How far each end should move outwards: to the last inlying row, not crossing a long gap, nor
  /// following rows that lie no more thickly than the outliers do.
  [[nodiscard]] std::array<double, 2> moves(const EndCounts& counts) const;

 private:
  void count_slowly(const Foot& foot, std::span<double> residual, double cutoff,
                    EndCounts& counts) const;
  void record(std::size_t end, double past, EndCounts& counts) const;

  const Path& path_;
  std::array<double, 2> gap_;
  std::array<std::vector<double>, 2> outwards_;
};

}  // namespace midline
