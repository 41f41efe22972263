#include "search/starts.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "graph/kmeans.hpp"
#include "search/polylines.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

using Drawing = std::function<Matrix(const Subset&)>;

/// Makes the recipes of one search.
struct Recipes {
  const SearchSample& sample;
  bool closed;
  std::uint64_t seed;

  [[nodiscard]] Recipe drawn(const std::string& name, bool trimmed, Drawing draw) const {
    return {name + (trimmed ? "-trimmed" : ""), closed,
            [&sample = sample, trimmed, draw = std::move(draw)] {
              return joined_to_pins(draw(rows_to_draw_through(sample, trimmed)), sample.pins);
            }};
  }
  [[nodiscard]] Recipe toured(const std::string& name, bool trimmed, Drawing centres) const {
    return drawn(name, trimmed, [*this, centres = std::move(centres)](const Subset& rows) {
      return tour_of(centres(rows), closed, sample.pins);
    });
  }

  [[nodiscard]] Recipe pca(bool trimmed) const {
    return drawn("pca", trimmed,
                 [*this](const Subset& rows) { return component_start(rows, closed); });
  }
  [[nodiscard]] Recipe clusters(std::size_t count, bool trimmed) const {
    const Random random(seed, 4 * count + (trimmed ? 2 : 0));
    return toured("clusters-" + std::to_string(count), trimmed,
                  [=](const Subset& rows) { return cluster_centres(rows, count, random); });
  }
  [[nodiscard]] Recipe tree(bool trimmed) const {
    const std::size_t count = std::min<std::size_t>(sample.size(), trimmed ? 60 : 30);
    const Random random(seed, 4 * count + (trimmed ? 3 : 1));
    return drawn("tree-" + std::to_string(count), trimmed, [=](const Subset& rows) {
      return tree_start(cluster_centres(rows, count, random));
    });
  }
  [[nodiscard]] Recipe graph(bool trimmed) const {
    return drawn("graph", trimmed,
                 [*this](const Subset& rows) { return graph_start(sample, rows, closed); });
  }
};

Recipe stiff(Recipe recipe, double df) {
  recipe.name += "-df" + brief(df);
  recipe.stiff_df = df;
  return recipe;
}

/// Each cluster needs two rows. A few dozen rows are also toured one by one.
std::vector<std::size_t> centre_counts(std::size_t rows) {
  std::vector<std::size_t> counts;
  for (const std::size_t count : {8U, 20U, 45U}) {
    if (2 * count > rows) {
      counts.push_back(rows);
      break;
    }
    counts.push_back(count);
  }
  return counts;
}

std::size_t knots_for(const Route& route, double per_df) {
  return 8 + static_cast<std::size_t>(per_df * route.df);
}

}  // namespace

Starts propose_starts(const Problem& problem, const SearchSample& sample, bool closed) {
  const Recipes make{sample, closed, problem.options.seed};
  Starts starts;
  for (const GivenStart& start : problem.given) {
    starts.first.push_back({start.name, closed, [&sample, &start] {
                              return joined_to_pins(sample.space.reduce(start.vertices),
                                                    sample.pins);
                            }});
  }
  if (problem.tries("pca")) {
    starts.first.push_back(stiff(make.pca(false), 3.5));
    starts.further = {stiff(make.pca(false), 2.5), stiff(make.pca(false), 3), make.pca(true)};
  }
  // A larger sample was drawn for detail that these are too coarse to show.
  if (sample.size() > kSearchRows) return starts;

  const auto add = [&](const Recipe& trimmed, const Recipe& whole, bool first) {
    (first ? starts.first : starts.further).push_back(trimmed);
    starts.further.push_back(whole);
  };
  if (problem.tries("clusters")) {
    for (const std::size_t count : {5U, 8U}) {
      if (closed && problem.tries("pca")) break;
      add(stiff(make.clusters(count, false), 3), stiff(make.clusters(count, false), 3.5), false);
    }
    for (const std::size_t count : centre_counts(sample.size()))
      add(make.clusters(count, true), make.clusters(count, false), true);
  }
  if (problem.tries("graph")) add(make.graph(true), make.graph(false), true);
  if (problem.tries("tree")) add(make.tree(true), make.tree(false), false);
  return starts;
}

std::vector<Level> finer_starts(const SearchSample& sample, bool closed, std::uint64_t seed) {
  const Recipes make{sample, closed, seed};
  const std::size_t n = sample.size();
  std::vector<Level> levels;
  if (n >= 160 && n <= kSearchRows)
    levels.push_back({80, {make.clusters(80, true), make.clusters(80, false)}});
  for (const std::size_t reach : {kNeighbours, kNeighbours / 2, kNeighbours / 4}) {
    if (n < 20 * reach) continue;
    // Groups overlap, so there are more of them than would just hold the rows.
    const double groups = 1.4 * real(n) / real(reach + 1);
    if (reach < kNeighbours && groups > limits::kDf) break;
    const auto means = [&sample, reach](const Subset& rows) {
      return local_means(sample, rows, reach);
    };
    levels.push_back(
        {groups, {make.toured("clusters-of-" + std::to_string(reach), reach > 3, means)}});
  }
  return levels;
}

Recipe closed_start(const Route& open) {
  return {open.name + "-closed", true,
          [even = open.path().evenly_spaced(knots_for(open, 2.5))] { return even; }};
}

std::vector<Recipe> perturbed_starts(const Route& route, const SearchSample& sample,
                                     std::uint64_t seed) {
  const Recipes make{sample, route.closed(), seed};
  const std::size_t knots = knots_for(route, 2);
  const Matrix even = route.path().evenly_spaced(knots);
  // Another way through the curve's own points, and a few more where it has left rows out.
  const auto rerouted = [&](bool trimmed) {
    return make.toured("perturbed-rerouted", trimmed, [=](const Subset& rows) {
      Random random(seed, trimmed ? 2 : 1);
      const Matrix centres = spread_centres(rows.points, even, knots + knots / 5, random);
      return refine_centres(rows.points, rows.weights, centres, 2);
    });
  };
  // The curve shaken by about the width of the cloud. Its ends are left to grow back afresh.
  Random random(seed, 3);
  const std::size_t cut = route.closed() ? 0 : knots / 8;
  const double shake = route.estimate.width() / std::sqrt(real(even.cols()));
  Matrix shaken;
  for (std::size_t k = cut; k + cut < knots; ++k) shaken.append(even[k]);
  for (double& value : shaken.values()) value += shake * random.normal();
  return {rerouted(false),
          rerouted(true),
          {"perturbed-shaken", route.closed(),
           [joined = joined_to_pins(shaken, sample.pins)] { return joined; }}};
}

}  // namespace midline
