#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fitting/cloud.hpp"
#include "fitting/smoothness.hpp"
#include "fitting/tube.hpp"
#include "fitting/update.hpp"
#include "midline/fit.hpp"

namespace midline {

/// The rows and the rules under which trials are fitted.
struct Arena {
  const Matrix& points;
  std::span<const double> weights;
  Loss loss;
  const Pins& pins;
  /// Whether to keep each step for an observer.
  bool recording = false;
  Workers workers{};
  double radius = bounding_radius(points, pins);
};

/// A curve on its way from a start to a candidate. Its steps are cheap and unchecked, and the
/// scale of the loss follows it; the descent that never raises the criterion comes later.
class Trial {
 public:
  Trial(std::string start, Shape from, Smoothness amount)
      : name(std::move(start)), shape(std::move(from)), smoothness(amount) {}

  /// Empty if the vertices have no length.
  static std::optional<Trial> from_polyline(std::string name, const Matrix& vertices, bool closed,
                                            const Arena& arena);

  /// Goes over to another amount of smoothing. `leap` takes a first step that is safe however much
  /// smoother that is.
  void retune(Smoothness amount, const Arena& arena, bool leap = false);
  void step(const Arena& arena, int count = 1, Update::Kind kind = Update::Kind::kDescent);
  /// Sets df, surprise and score. The arena must hold the cloud's rows.
  void judge(const Cloud& cloud, const Arena& arena);

  /// The curve's surroundings. They are kept until the curve changes, or `forget` is called.
  struct View {
    Placement placed;
    Tube tube;
    std::vector<double> cutoffs;
  };
  const View& view(const Arena& arena);
  void forget() { view_.reset(); }
  /// The median distance of the rows.
  double width(const Arena& arena);
  [[nodiscard]] Sums sums(const Arena& arena);

  std::string name;
  Shape shape;
  Smoothness smoothness;
  double df = 0;
  double surprise = kInfinity;
  double score = kInfinity;
  /// The criterion, where it is what trials are ranked by.
  double total = kInfinity;
  bool converged = false;
  bool dropped_early = true;
  /// Steps that the observer has yet to see.
  std::vector<Path> unseen;

 private:
  std::shared_ptr<const View> view_;
};

}  // namespace midline
