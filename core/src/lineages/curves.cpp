#include "lineages/curves.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lineages/growth.hpp"
#include "model/likelihood.hpp"
#include "solve/estimate.hpp"

namespace midline {
namespace {

/// Scores lineages as the search scores a single curve, each on the rows that a first fit gave it.
class Judge {
 public:
  Judge(const Terrain& terrain, const Allotment& first) {
    for (std::size_t a = 0; a < terrain.lineages.size(); ++a) {
      const Candidates& rows = terrain.lineages[a];
      std::vector<std::size_t> members;
      for (std::size_t i = 0; i < rows.weights.size(); ++i) {
        if (first.lineages[a].memberships[i] > 0.5) members.push_back(i);
      }
      Sample sample{select_rows(rows.points, members), select(rows.weights, members),
                    std::vector<double>(members.size(), 1.0), members};
      models_.emplace_back(sample);
      points_.push_back(std::move(sample.points));
    }
  }

  /// Lower is better.
  [[nodiscard]] double score(const Growth& growth, const Workers& workers) const {
    std::vector<double> scores(models_.size());
    workers.run(scores.size(), [&](std::size_t a) {
      const Shape& shape = growth.bundle()[a];
      const double df = 1 + shape.length() / (kBandwidthsPerDf * growth.bandwidth());
      const Pins free;
      const Likelihood& model = models_[a];
      const Setting setting{points_[a], model.weights(), Loss::kRobust, free};
      const Estimate estimate(shape, {Smoothness::Form::kNominalDf, df}, setting);
      const std::vector<double> leverage = estimate.leverages(setting);
      scores[a] = (model.negative_log(shape.path(), estimate.placed, estimate.cutoffs, leverage) +
                   model.charge_per_df() * sum(leverage)) *
                  model.effective_rows();
    });
    return sum(scores);
  }

 private:
  std::vector<Matrix> points_;
  std::vector<Likelihood> models_;
};

/// Each rung starts afresh from the centres, so that one which is too stiff spoils no other.
Growth choose_smoothness(const Terrain& terrain, const Workers& workers) {
  const auto grown = [&](double df) {
    Growth growth(terrain, df, workers);
    growth.step(5, workers);
    return growth;
  };
  const double stages = real(terrain.routes[0].size());
  const double first = 3 + stages / 2;
  const double most = std::min(100.0, real(terrain.lineages[0].weights.size()) / 3);
  Growth best = grown(first);
  const Judge judge(terrain, best.allotment());
  double least = judge.score(best, workers);
  for (const double ratio : {1.4, 1 / 1.4}) {
    double df = first;
    for (int misses = 0; misses < 2;) {
      df = 1 + (df - 1) * ratio;
      if (df < 2.5 || (ratio > 1 && df > most)) break;
      Growth rung = grown(df);
      const double score = judge.score(rung, workers);
      misses = score < least ? 0 : misses + 1;
      if (misses > 0) continue;
      least = score;
      best = std::move(rung);
    }
  }
  return best;
}

Growth with_df(const Terrain& terrain, double df, const Workers& workers) {
  Growth growth(terrain, df, workers);
  for (int round = 0; round < 6; ++round) {
    growth.step(1, workers);
    growth.meet_df(df);
  }
  return growth;
}

Curve finished(const Growth& growth, std::size_t lineage, const Frame& frame) {
  const Path& path = growth.bundle()[lineage].path();
  const double length =
      std::clamp(growth.landmarks().end(lineage), 0.2 * path.length(), path.length());
  const Place end = path.place(length);
  CurveData data{.points = {}, .centre = frame.centre, .scale = frame.scale, .cutoff = {}};
  for (std::size_t piece = 0; piece < end.piece; ++piece)
    path.append_bezier(piece, -1, 1, data.points);
  if (end.tau > -0.999) path.append_bezier(end.piece, -1, end.tau, data.points);
  const std::vector<double>& cutoff = growth.allotment().lineages[lineage].tube.cutoff;
  for (std::size_t k = 0; k < cutoff.size(); ++k)
    data.cutoff.push_back(
        interpolate(cutoff, real(k) / real(cutoff.size() - 1) * length / path.length()));
  return Curve(std::move(data));
}

}  // namespace

FittedCurves fit_curves(std::span<const Group> groups, const std::vector<ClusterPath>& routes,
                        const Components& space, const Frame& frame, std::optional<double> df,
                        const Workers& workers) {
  const Terrain narrow(reduced(groups, space), routes);
  const Terrain whole(groups, routes);
  Growth growth(df ? with_df(narrow, *df, workers) : choose_smoothness(narrow, workers), whole,
                space, workers);
  growth.step(1, workers);

  FittedCurves result{{}, {}, growth.allotment().blur};
  for (std::size_t lineage = 0; lineage < routes.size(); ++lineage) {
    result.curves.push_back(finished(growth, lineage, frame));
    result.df.push_back(growth.df(lineage));
  }
  return result;
}

}  // namespace midline
