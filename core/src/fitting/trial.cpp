#include "fitting/trial.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fitting/score.hpp"
#include "geometry/roughness.hpp"

namespace midline {

std::optional<Trial> Trial::from_polyline(std::string name, const Matrix& vertices, bool closed,
                                          const Arena& arena) {
  if (vertices.rows() < 2) return std::nullopt;
  const Path path = Path::through(vertices, closed);
  if (!(path.length() > 0)) return std::nullopt;
  // Enough freedom to keep the route, and too little to chase each vertex.
  const double needed = std::min({0.4 * real(path.pieces()), 3 + 2 * corner_turning(path),
                                  real(arena.points.rows()) / 2, 400.0});
  const double df = needed + (closed ? 5 : 2.5);
  const Smoothness amount{Smoothness::Form::kNominalDf, df};
  Trial trial(std::move(name), respaced(path, amount.spans(path, 0, arena.points.rows())), amount);
  if (!(trial.shape.length() > 0)) return std::nullopt;
  if (arena.recording) trial.unseen.push_back(path);
  trial.step(arena, 1, Update::Kind::kSmooth);
  return trial;
}

void Trial::retune(Smoothness amount, const Arena& arena, bool leap) {
  smoothness = amount;
  const std::size_t spans = amount.spans(shape.path(), sum(arena.weights), arena.points.rows());
  // A basis that is far too coarse could not reach the smoothness at any penalty.
  if (spans > 2 * shape.spline.spans() ||
      (amount.form == Smoothness::Form::kDf && spans > shape.spline.spans())) {
    shape = respaced(shape.path(), spans);
    forget();
  }
  step(arena, 1, leap ? Update::Kind::kSmooth : Update::Kind::kDescent);
}

const Trial::View& Trial::view(const Arena& arena) {
  if (!view_) {
    Placement placed = place_rows(arena.points, shape.index, arena.workers);
    Tube tube = measure_tube(shape.path(), placed);
    std::vector<double> cutoffs = tube.at(shape.path(), placed);
    view_ = std::make_shared<View>(View{std::move(placed), std::move(tube), std::move(cutoffs)});
  }
  return *view_;
}

Sums Trial::sums(const Arena& arena) {
  const View& seen = view(arena);
  const bool robust = arena.loss == Loss::kRobust;
  const std::vector<double> boundless(robust ? 0 : seen.cutoffs.size(), kInfinity);
  Matrix residuals = seen.placed.residuals;
  Sums result(shape.path());
  result.add(shape.path(), EndRule(shape.path(), robust ? seen.tube.gap : Tube::boundless().gap),
             seen.placed.feet, residuals.values(), arena.weights,
             robust ? seen.cutoffs : boundless);
  return result;
}

void Trial::step(const Arena& arena, int count, Update::Kind kind) {
  for (int round = 0; round < count; ++round) {
    const Sums rows = sums(arena);
    const std::size_t spans = smoothness.spans(shape.path(), rows.weight, arena.points.rows());
    const Update update(shape, rows, spans == 1 ? kInfinity : smoothness.penalty(shape, rows),
                        arena.pins, spans == 1 ? Update::Kind::kSmooth : kind);
    const EndRule rule(shape.path(),
                       arena.loss == Loss::kRobust ? view_->tube.gap : Tube::boundless().gap);
    std::optional<Shape> next =
        update.evened(update.moved(update.change()), rule.moves(rows.ends), spans);
    if (!next || !next->within(arena.radius, shape)) {
      // The plain smoother can only shrink a curve.
      if (kind == Update::Kind::kSmooth) return;
      step(arena, 1, Update::Kind::kSmooth);
      continue;
    }
    shape = std::move(*next);
    forget();
    if (arena.recording) unseen.push_back(shape.path());
  }
}

void Trial::judge(const Cloud& cloud, const Arena& arena) {
  const Sums rows = sums(arena);
  const Leverage leverage =
      Smoother(shape.spline, shape.length(), rows.powers, smoothness.penalty(shape, rows))
          .leverage();
  df = shape.straight() ? 2 : std::max(1.0, leverage.trace(rows.powers));
  surprise = midline::surprise(cloud, shape.path(), view_->placed, view_->cutoffs, leverage);
  score = surprise + charge_per_df(cloud) * df;
}

double Trial::width(const Arena& arena) {
  std::vector<double> distances;
  for (const Foot& foot : view(arena).placed.feet) distances.push_back(foot.squared_distance);
  return std::sqrt(quantile(distances, 0.5));
}

}  // namespace midline
