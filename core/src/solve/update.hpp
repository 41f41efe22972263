#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "geometry/segment_index.hpp"
#include "geometry/spline.hpp"
#include "solve/smoother.hpp"
#include "solve/sums.hpp"

namespace midline {

/// A spline, ready to be projected on.
struct Shape {
  explicit Shape(Spline from) : spline(std::move(from)), index(spline.path()) {}

  [[nodiscard]] const Path& path() const { return index.path(); }
  [[nodiscard]] double length() const { return index.path().length(); }
  /// A single span is kept exactly straight.
  [[nodiscard]] bool straight() const { return spline.spans() == 1; }

  /// Whether it has a length, and stays within `radius` of the origin or as near as `before` did.
  [[nodiscard]] bool within(double radius, const Shape& before) const;

  Spline spline;
  SegmentIndex index;
};

/// A radius that no curve through these rows and pins has reason to pass. Few or very unequal rows
/// may not hold a curve at all, and it would otherwise swell without limit.
double bounding_radius(const Matrix& points, const Pins& pins);

/// penalty * roughness, which is 0 for a straight line under any penalty.
inline double roughness_cost(double penalty, double roughness) {
  return roughness == 0 || penalty == 0 ? 0 : penalty * roughness;
}

/// One smoothing step, with the rows' places held fixed.
class Update {
 public:
  enum class Kind {
    /// Follows the true gradient of the criterion, scaled by the smoother's matrix.
    kExact,
    /// The same, but without the outward push on bends that the rows may be too few to hold.
    kHeld,
    /// The classic smoother. It shrinks bends, but is safe on a curve far rougher than the penalty
    /// allows.
    kSmooth,
  };

  /// `shape` must outlive the update.
  Update(const Shape& shape, const Sums& sums, double penalty, const Pins& pins,
         Kind kind = Kind::kHeld);

  /// How much the whole step lowers a quadratic model of the criterion.
  [[nodiscard]] double promise(const Sums& sums, double penalty) const;
  [[nodiscard]] const Matrix& change() const { return change_; }

  /// The curve after `step`, which is `change` or a variation on it.
  [[nodiscard]] Spline moved(const Matrix& step) const;

  /// `moved`, brought back to even speed on this many spans, with its ends where `ends` (the moves
  /// of an EndRule) puts them. Empty if the curve has collapsed.
  [[nodiscard]] std::optional<Shape> evened(const Spline& moved, std::array<double, 2> ends,
                                            std::size_t spans) const;

 private:
  const Shape& shape_;
  const Pins& pins_;
  Smoother smoother_;
  Matrix change_;
};

/// The position on `after` that lies level with this position on `before`. Either may be beyond an
/// end.
double carried(const Path& before, const Path& after, double position);

/// The same curve at even speed on this many spans; with 1, the line between its ends.
Shape respaced(const Path& path, std::size_t spans);

}  // namespace midline
