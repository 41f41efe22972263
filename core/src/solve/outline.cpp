#include "solve/outline.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "midline/limits.hpp"
#include "support/numeric.hpp"

namespace midline {
namespace {

/// The longest lineage has at least this many spans, so that forks and windows can be placed.
constexpr double kFewestSpans = 32;
/// A lineage turns away from a fork within this many of its bandwidths there.
constexpr double kCornerBandwidths = 3;

/// Gathers the lineages into one spline, each taking its first spans from an earlier one.
class Layer {
 public:
  Layer(const Outline& outline, double bandwidth, double step)
      : outline_(outline),
        step_(step),
        corner_(std::ceil(kCornerBandwidths * kBandwidthAtForks * bandwidth / step)),
        shared_(outline.forks.size()),
        forking_(outline.forks.size()) {
    skeleton_.routes = outline.routes;
    skeleton_.windows.resize(outline.middles.size());
    find_forks();
    for (const std::size_t spans : shared_) skeleton_.forks.push_back(real(spans) * step);
  }

  Spline spline() && {
    for (std::size_t a = 0; a < outline_.routes.size(); ++a) {
      add_lineage(a);
      ease_corners(a);
      add_windows(a);
    }
    for (std::size_t row = 0; row < sharers_.size(); ++row)
      scale_by(coefficients_[row], 1 / sharers_[row]);
    return {std::move(coefficients_), false, std::make_shared<Skeleton>(std::move(skeleton_))};
  }

 private:
  [[nodiscard]] double in_spans(double position) const {
    return (position - outline_.start) / step_;
  }

  /// A fork comes no earlier than those before it.
  void find_forks() {
    const Routes& routes = outline_.routes;
    for (std::size_t a = 0; a < routes.size(); ++a) {
      std::size_t nearest = 0;
      for (std::size_t b = 1; b < a; ++b) {
        if (parting(routes[a], routes[b]) > parting(routes[a], routes[nearest])) nearest = b;
      }
      stems_.push_back(nearest);
      if (a > 0) forking_[routes[a][parting(routes[a], routes[nearest])]] = true;
    }
    for (const auto& route : routes) {
      double passed = 1;
      for (const std::size_t k : route) {
        if (!forking_[k] || (k == route[0] && outline_.apart)) continue;
        passed = std::max(passed, std::round(in_spans(outline_.forks[k])));
        shared_[k] = static_cast<std::size_t>(passed);
      }
    }
  }

  void add_lineage(std::size_t a) {
    const auto& route = outline_.routes[a];
    auto spans = static_cast<std::size_t>(std::max(std::ceil(in_spans(outline_.ends[a])), 2.0));
    for (const std::size_t k : route) spans = std::max(spans, shared_[k] + 2);
    const Spline own =
        resample(outline_.paths[a], spans, outline_.start, outline_.start + real(spans) * step_);

    Run run;
    std::vector<std::size_t> rows;
    if (a > 0) {
      run = skeleton_.lineages[stems_[a]];
      run.resize(shared_[route[parting(route, outline_.routes[stems_[a]])]]);
    }
    for (const std::size_t span : run) {
      const auto& under = skeleton_.rows[span];
      rows.insert(rows.end(), under.begin() + (rows.empty() ? 0 : 3), under.end());
    }
    for (std::size_t k = 0; k < rows.size(); ++k) {
      add_scaled(coefficients_[rows[k]], 1, own.coefficients[k]);
      ++sharers_[rows[k]];
    }
    for (std::size_t k = rows.size(); k < spans + 3; ++k) {
      rows.push_back(sharers_.size());
      skeleton_.parents.push_back(rows[k == 0 ? 0 : k - 1]);
      coefficients_.append(own.coefficients[k]);
      sharers_.push_back(1);
      if (k < 3) continue;
      run.push_back(skeleton_.rows.size());
      skeleton_.rows.push_back({rows[k - 3], rows[k - 2], rows[k - 1], rows[k]});
      skeleton_.firmness.push_back(1);
    }
    skeleton_.lineages.push_back(std::move(run));
  }

  void ease_corners(std::size_t a) {
    const Run& run = skeleton_.lineages[a];
    for (const std::size_t k : outline_.routes[a]) {
      for (std::size_t at = shared_[k]; shared_[k] > 0 && at < run.size(); ++at) {
        if (real(at - shared_[k]) < corner_)
          skeleton_.firmness[run[at]] = square(square(kBandwidthAtForks));
      }
    }
  }

  /// A group's window reaches from the middle of the group before it to that of the next.
  void add_windows(std::size_t a) {
    const auto& route = outline_.routes[a];
    const Run& run = skeleton_.lineages[a];
    const auto middle = [&](std::size_t stage) {
      return cell(in_spans(outline_.middles[route[stage]]), run.size());
    };
    for (std::size_t stage = 0; stage < route.size(); ++stage) {
      const std::size_t last = stage + 1 == route.size() ? run.size() - 1 : middle(stage + 1);
      Run window;
      for (std::size_t at = stage == 0 ? 0 : std::min(middle(stage - 1), last); at <= last; ++at)
        window.push_back(run[at]);
      std::vector<Run>& known = skeleton_.windows[route[stage]];
      if (std::ranges::count(known, window) == 0) known.push_back(std::move(window));
    }
  }

  const Outline& outline_;
  double step_;
  double corner_;                    // in spans
  std::vector<std::size_t> shared_;  // by the lineages that part in each group, in spans
  std::vector<bool> forking_;
  std::vector<std::size_t> stems_;  // the earlier lineage that each follows longest
  Skeleton skeleton_;
  Matrix coefficients_;
  std::vector<double> sharers_;
};

}  // namespace

double Outline::longest() const { return std::ranges::max(ends) - start; }

Spline laid(const Outline& outline, double bandwidth, std::size_t rows) {
  const double longest = outline.longest();
  const double finest = outline.routes.size() > 1 ? kBandwidthAtForks * bandwidth : bandwidth;
  const double spans =
      std::max(kFewestSpans, std::min({longest / finest, 4 * real(rows), 3 * limits::kDf}));
  return Layer(outline, bandwidth, longest / spans).spline();
}

std::size_t parting(const std::vector<std::size_t>& one, const std::vector<std::size_t>& other) {
  return static_cast<std::size_t>(std::ranges::mismatch(one, other).in1 - one.begin() - 1);
}

}  // namespace midline
