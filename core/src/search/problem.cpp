#include "search/problem.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/components.hpp"
#include "geometry/projector.hpp"
#include "midline/error.hpp"
#include "midline/limits.hpp"
#include "support/require.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

void check_smoothness(const FitOptions& options) {
  require(!options.df || !options.penalty, "df",
          "and a penalty both set the smoothness. Give only one of them.");
  if (options.df) {
    require(*options.df >= 2 && *options.df <= limits::kDf, "df",
            "must be between 2 (a straight line) and " +
                std::to_string(static_cast<int>(limits::kDf)) + ", not " + brief(*options.df) +
                ".");
  }
  if (options.penalty) {
    require(*options.penalty >= 0, "penalty",
            "must be 0 or more, not " + brief(*options.penalty) + ".");
    require(options.closed != true || std::isfinite(*options.penalty),
            "a closed curve cannot be straight, so its penalty must be finite.");
  }
}

void check_pins(const FitOptions& options, std::size_t columns) {
  for (const auto& [pin, name] :
       {std::pair{&options.pin_start, "pin_start"}, std::pair{&options.pin_end, "pin_end"}}) {
    if (pin->empty()) continue;
    require(options.closed != true, name,
            "pins an end, and a closed curve has none. Leave it out, or fit an open curve.");
    require(pin->size() == columns, name,
            "has " + counted(pin->size(), "coordinate") + ", but the points have " +
                counted(columns, "column") + ".");
    check_finite(*pin, name);
  }
  require(options.pin_start.empty() || options.pin_start != options.pin_end, "pin_end",
          "is the same point as the pinned start. Fit a closed curve instead.");
}

void check_starts(const FitOptions& options, std::size_t columns) {
  require(options.starts.size() <= limits::kStarts,
          "there may be at most " + counted(limits::kStarts, "start") + ".");
  bool independent = options.starts.empty();
  for (const Start& start : options.starts) {
    if (const auto* name = std::get_if<std::string>(&start)) {
      std::string known;
      for (const auto family : kStartFamilies)
        known += (known.empty() ? "" : ", ") + std::string(family);
      require(std::count(kStartFamilies.begin(), kStartFamilies.end(), *name) > 0,
              "there is no start named \"" + *name + "\". The names are " + known + ".");
      independent = independent || *name != "perturbed";
      continue;
    }
    const auto& vertices = std::get<Matrix>(start);
    require(vertices.cols() == columns, "a start has " + counted(vertices.cols(), "column") +
                                            ", but the points have " + std::to_string(columns) +
                                            ".");
    require(vertices.rows() <= limits::kVertices,
            "a start may have at most " + std::to_string(limits::kVertices) + " vertices.");
    check_finite(vertices.values(), "a start");
    require(vertices.rows() > 1 && Path::through(vertices, false).length() > 0,
            "a start has no length: it needs two distinct vertices.");
    independent = true;
  }
  require(independent,
          "the start \"perturbed\" varies the best of the others, so it needs another beside it.");
}

void check_options(const FitOptions& options, const Source& points) {
  check_smoothness(options);
  check_pins(options, points.cols());
  check_starts(options, points.cols());
  require(options.max_iter >= 0 && options.max_iter <= limits::kIterations, "max_iter",
          "must be between 0 and " + std::to_string(limits::kIterations) + ".");
  require(options.tol >= 0 && options.tol < 1, "tol",
          "must be at least 0 and less than 1, not " + brief(options.tol) + ".");
  for (const std::size_t row : options.root) {
    require(row < points.rows(), "root",
            "must name rows of the data, which has " + counted(points.rows(), "row") + ".");
  }
}

/// A start that every row sees from the same place gives no order to begin with.
void check_reaches_rows(const GivenStart& start, const Sample& rows) {
  const SegmentIndex index(Path::through(start.vertices, false));
  Projector projector(index);
  const double first = index.path().position(projector.nearest(rows.points[0]).place);
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (index.path().position(projector.nearest(rows.points[i]).place) != first) return;
  }
  throw InputError("every row projects to one end or corner of the start \"" + start.name +
                   "\". Move it nearer to the data, in the data's units.");
}

void adopt_starts(Problem& problem) {
  if (problem.options.starts.empty())
    problem.families.assign(kStartFamilies.begin(), kStartFamilies.end());
  for (const Start& start : problem.options.starts) {
    if (const auto* name = std::get_if<std::string>(&start)) {
      if (!problem.tries(*name)) problem.families.push_back(*name);
      continue;
    }
    GivenStart given{"given-" + std::to_string(problem.given.size() + 1), std::get<Matrix>(start)};
    problem.frame.enter(given.vertices.values());
    check_reaches_rows(given, problem.drawn);
    problem.given.push_back(std::move(given));
  }
}

/// Roots that are dropped for their missing values are passed over, unless all are.
Matrix root_points(const Problem& problem) {
  std::vector<std::size_t> rows = problem.options.root;
  if (rows.empty()) return {};
  std::sort(rows.begin(), rows.end());
  const Matrix all = problem.source.select(rows);
  Matrix roots;
  for (std::size_t i = 0; i < all.rows(); ++i) {
    if (!std::all_of(all[i].begin(), all[i].end(), [](double x) { return std::isnan(x); }))
      roots.append(all[i]);
  }
  if (roots.rows() == 0)
    throw InputError("this row is a root, but it is dropped for its missing values.", rows[0]);
  problem.frame.enter(roots.values());
  return roots;
}

/// Enough rows that a stretch with a thousandth of them shows, within a few megabytes.
std::size_t rows_to_draw(std::size_t columns) {
  return std::clamp<std::size_t>(500'000 / columns, kSearchRows, 32'000);
}

Survey draw_rows(const Source& source, std::size_t wanted, std::uint64_t seed) {
  return survey([&](const SurveyPlan& plan) { return source.survey(plan); }, source.rows(),
                source.total_weight(), wanted, seed);
}

void fill_gaps(Problem& problem) {
  const bool gaps = problem.options.missing == Missing::kPartial &&
                    std::isnan(sum(problem.drawn.points.values()));
  problem.without_gaps = gaps ? std::optional(completed(problem.drawn)) : std::nullopt;
}

/// Pins and a straight line are open. A start of the user's is a loop if it ends where it begins.
std::optional<bool> implied_closed(const FitOptions& options) {
  if (options.closed) return options.closed;
  if (!options.pin_start.empty() || !options.pin_end.empty() || options.df == 2.0 ||
      options.penalty == kInfinity)
    return false;
  for (const Start& start : options.starts) {
    if (const auto* vertices = std::get_if<Matrix>(&start))
      return std::ranges::equal((*vertices)[0], (*vertices)[vertices->rows() - 1]);
  }
  return std::nullopt;
}

}  // namespace

void draw_more(Problem& problem, std::size_t factor) {
  problem.survey = draw_rows(problem.source, factor * problem.drawn.size(), problem.options.seed);
  problem.drawn = take_sample(problem.survey, problem.survey.draws.size(), problem.frame);
  fill_gaps(problem);
}

Problem prepare(const Source& source, const FitOptions& options, const Observer& observer) {
  check_options(options, source);
  Workers workers(options.threads, observer.poll);
  Survey surveyed = draw_rows(source, rows_to_draw(source.cols()), options.seed);
  Frame frame = choose_frame(surveyed, options.standardize);
  Sample drawn = take_sample(surveyed, surveyed.draws.size(), frame);
  Problem problem{options,
                  source,
                  std::move(workers),
                  std::move(surveyed),
                  std::move(frame),
                  std::move(drawn),
                  {options.pin_start, options.pin_end},
                  {},
                  {},
                  {},
                  {},
                  implied_closed(options),
                  static_cast<bool>(observer.step)};
  fill_gaps(problem);
  problem.frame.enter(problem.pins.start);
  problem.frame.enter(problem.pins.end);
  adopt_starts(problem);
  problem.roots = root_points(problem);

  if (options.penalty) problem.smoothness = {Smoothness::Form::kPenalty, *options.penalty};
  if (options.df) {
    require(*options.df <= real(problem.drawn.size()), "df",
            "is " + brief(*options.df) + ", but there are only " +
                counted(problem.drawn.size(), "distinct row") + ". Lower it.");
    problem.smoothness = {Smoothness::Form::kDf, *options.df};
  }
  return problem;
}

}  // namespace midline
