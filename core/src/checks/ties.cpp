#include <algorithm>
#include <cmath>

#include "checks/checks.hpp"
#include "checks/plain_findings.hpp"
#include "graph/neighbours.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

constexpr std::size_t kProbes = 192;
/// Another part of the curve is distant when it is more than this share of the length away.
constexpr double kDistant = 0.1;

/// The least local minimum of the squared distance among the probes that are distant from `share`.
double nearest_elsewhere(std::span<const double> squared, double share, bool closed) {
  const std::size_t n = squared.size();
  const double steps = real(closed ? n : n - 1);
  double least = kInfinity;
  for (std::size_t k = 0; k < n; ++k) {
    const double before = k > 0 ? squared[k - 1] : (closed ? squared[n - 1] : kInfinity);
    const double after = k + 1 < n ? squared[k + 1] : (closed ? squared[0] : kInfinity);
    if (squared[k] > std::min(before, after)) continue;
    const double apart = std::abs(real(k) / steps - share);
    if ((closed ? std::min(apart, 1 - apart) : apart) <= kDistant) continue;
    // A parabola through the three finds the minimum between the probes.
    const double bend = before + after - 2 * squared[k];
    least = std::min(
        least,
        squared[k] - (bend > 0 && bend < kInfinity ? square(after - before) / (8 * bend) : 0));
  }
  return least;
}

/// Whether a row is nearly as close to a distant part of the curve as to its foot.
class TieTest {
 public:
  /// `usual` is the mean squared distance of the rows.
  TieTest(const Path& path, double usual)
      : path_(path),
        probes_(path.evenly_spaced(kProbes)),
        usual_(usual),
        // Under normal noise, this much more squared distance makes the other place a ninth as
        // likely.
        margin_(2 * std::log(9.0) * usual / std::max(1.0, real(path.dimensions()) - 1)) {}

  bool holds(Point row, const Foot& foot) {
    if (std::isnan(sum(row))) return false;
    probes_.measure(row);
    const double own = foot.squared_distance;
    const double other =
        nearest_elsewhere(probes_.squared_distances(),
                          path_.rough_position(foot.place) / path_.length(), path_.closed());
    return other < own + margin_ + 0.1 * std::max(0.0, own - usual_);
  }

 private:
  const Path& path_;
  PointSet probes_;
  double usual_;
  double margin_;
};

}  // namespace

std::optional<Finding> many_ties(const Sample& drawn, const Path& path, const Placement& placed) {
  constexpr std::size_t kGlance = 200;
  std::vector<std::size_t> rows;
  std::vector<double> squared;
  for (std::size_t k = 0; k < drawn.size(); k += drawn.size() / kGlance + 1) {
    rows.push_back(placed.order[k]);
    squared.push_back(placed.feet[rows.back()].squared_distance);
  }
  // This quantile is near the mean of squared normal noise, and no outlier moves it.
  TieTest test(path, quantile(squared, 0.7));
  const auto tied = std::count_if(rows.begin(), rows.end(), [&](std::size_t i) {
    return test.holds(drawn.points[i], placed.feet[i]);
  });
  const double share = static_cast<double>(tied) / real(rows.size());
  if (share < 0.04) return std::nullopt;
  return Finding{"tied_projections",
                 "About " + brief(std::round(100 * share)) +
                     "% of the rows could as well be placed on a distant part of the curve. It may "
                     "double back along a branch.",
                 "Diagnose the fit, which lists those rows.",
                 {{"share", share}}};
}

std::optional<Finding> tied_projections(const Subject& subject) {
  const Problem& problem = subject.problem;
  const Rows& all = subject.source.local();
  const Path& path = subject.path();
  const Chunks chunks(all.size(), path.dimensions());
  std::vector<std::vector<std::size_t>> found(chunks.count());
  problem.workers.run(chunks.count(), [&](std::size_t chunk) {
    TieTest test(path, square(subject.scatter));
    Projector projector(subject.index);
    Blocks blocks(all, &problem.frame, chunks.begin(chunk), chunks.end(chunk));
    std::vector<Foot> feet;
    std::vector<double> residuals;
    while (blocks.next()) {
      feet.resize(blocks.count());
      residuals.assign(blocks.values().begin(), blocks.values().end());
      projector.project(residuals, feet);
      for (std::size_t i = 0; i < feet.size(); ++i) {
        if (all.weight(blocks.first() + i) > 0 && test.holds(blocks.row(i), feet[i]))
          found[chunk].push_back(blocks.first() + i);
      }
    }
  });
  std::vector<std::size_t> rows;
  for (const auto& part : found) rows.insert(rows.end(), part.begin(), part.end());
  const std::size_t tied = rows.size();

  // Rows that one more iteration sends to a distant part.
  const Setting setting = subject.setting(subject.sample);
  const Estimate next = stepped(subject.estimate(setting), setting);
  std::size_t jumped = 0;
  for (std::size_t i = 0; i < subject.sample.size(); ++i) {
    const double apart = std::abs(next.placed.positions[i] / next.shape.length() -
                                  subject.placed.positions[i] / path.length());
    if ((path.closed() ? std::min(apart, 1 - apart) : apart) <= 2 * kDistant) continue;
    rows.push_back(subject.sample.source[i]);
    ++jumped;
  }
  std::sort(rows.begin(), rows.end());
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());

  const double share = real(rows.size()) / real(all.size() - count_absent(all.weights));
  if (share < 0.003) return std::nullopt;
  return Finding{"tied_projections",
                 counted(rows.size(), "row") + " (" + percent(share) +
                     ") could as well be placed on a distant part of the curve.",
                 "Do not rely on their positions. Another column may tell the two parts apart.",
                 {{"nearly_tied", real(tied)}, {"jumped", real(jumped)}, {"share", share}},
                 rows};
}

}  // namespace midline
