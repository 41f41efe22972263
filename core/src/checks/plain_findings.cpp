#include "checks/plain_findings.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <utility>

#include "geometry/comparison.hpp"
#include "model/loss.hpp"
#include "model/positions.hpp"
#include "search/orientation.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

/// More outliers than this are a part of the data, and more than this between columns is no choice
/// of units that anyone means.
constexpr double kManyOutliers = 0.15;
constexpr double kAbsurdRatio = 100;
/// A root is inside a curve when this much of its length lies on either side. The earliest time
/// points of the corpus have their middle within a quarter.
constexpr double kInside = 0.3;

Finding doubting(Finding finding, bool doubt = true) {
  finding.doubt = doubt;
  return finding;
}

std::optional<Finding> root_inside(const Problem& problem, const Path& path) {
  const bool pinned = !problem.pins.start.empty() || !problem.pins.end.empty();
  if (path.closed() || problem.roots.rows() == 0 || pinned) return std::nullopt;
  const double share = root_share(path, problem.roots);
  if (share < kInside) return std::nullopt;
  return doubting({"root_inside",
                   "The root lies near the middle of the curve, so the rows on one side of it are "
                   "ordered backwards.",
                   "Fit lineages from this root, if it lies between two fates.",
                   {{"share_of_length", share}}});
}

std::optional<Finding> not_converged(Stop stop, const FitOptions& options,
                                     const char* at_limit = "Raise max_iter.") {
  if (stop == Stop::kConverged) return std::nullopt;
  const bool limit = stop == Stop::kMaxIterations;
  // At a smoothness that was chosen from the data, the descent stalls only near its end.
  const bool given = options.df || options.penalty;
  const char* if_stalled =
      given ? "Let the smoothness be chosen from the data."
            : "To check that it does not matter, compare the order with that of another seed.";
  return doubting(
      {"not_converged",
       limit ? "The descent was still moving the curve when it reached its limit of iterations."
             : "The descent stalled: the rows do not hold the curve in place at this smoothness.",
       limit ? at_limit : if_stalled,
       {{"max_iter", options.max_iter}, {"tol", options.tol}}},
      limit || given);
}

/// Left to itself the search has already refused the loop, as it does for two banks or batches.
std::optional<Finding> loop(const Problem& problem, const Path& path, const Tube& tube) {
  if (path.closed()) return std::nullopt;
  const Matrix ends = mouth(path);
  const double apart = std::sqrt(squared_distance(ends[0], ends[1]));
  const double near =
      std::clamp(std::min(tube.gap[0], tube.gap[1]), 0.01 * path.length(), 0.1 * path.length());
  if (apart > near) return std::nullopt;
  const bool insisted = problem.closed.has_value();
  return doubting({"loop",
                   "The two ends of the curve meet, so the rows may form a loop, and where it was "
                   "cut is arbitrary.",
                   insisted ? "Let the data decide whether the curve is closed."
                            : "Plot it. No closed curve was found to suit the rows.",
                   {{"distance_between_ends", apart}, {"length", path.length()}}},
                  insisted);
}

/// Whether turning round a long side of the gap would join the two about as briefly, as it would
/// two batches that lie side by side.
bool joins_either_way(const Path& path, double from, double to) {
  constexpr double kLongSide = 0.2;
  constexpr double kAsBrief = 1.25;
  if (path.closed() || std::min(from, path.length() - to) < kLongSide * path.length()) return false;
  const auto apart = [&](double a, double b) {
    return squared_distance(path.extended_point(a), path.extended_point(b));
  };
  return std::min({apart(0, to), apart(from, path.length()), apart(0, path.length())}) <
         square(kAsBrief) * apart(from, to);
}

/// A gap is an empty stretch far longer than the rows on both sides of it would leave by chance.
std::optional<Finding> gap(const Problem& problem, const Path& path, const Placement& placed,
                           const std::vector<std::size_t>& rows) {
  std::vector<double> at = select(placed.positions, rows);
  const std::size_t n = rows.size();
  const std::size_t beside = std::min<std::size_t>(20, n / 3);
  if (beside < 3) return std::nullopt;
  for (std::size_t k = 0; path.closed() && k <= 2 * beside; ++k)
    at.push_back(at[k] + path.length());

  double longest = 0.01 * path.length();
  std::size_t found = 0;
  for (std::size_t k = 3; k + 2 < at.size(); ++k) {
    const double step = at[k] - at[k - 1];
    if (step <= longest) continue;
    const std::size_t before = std::min(beside, k - 1);
    const std::size_t after = std::min(beside, at.size() - 1 - k);
    const double usual = std::max((at[k - 1] - at[k - 1 - before]) / real(before),
                                  (at[k + after] - at[k]) / real(after));
    if (step < 2 * chance_gap(usual, n)) continue;
    longest = step;
    found = k;
  }
  if (found == 0) return std::nullopt;
  // A loop that was asked for may be there only because it crosses the gap.
  const bool forced = problem.closed == true;
  const bool either_way = joins_either_way(path, at[found - 1], at[found]);
  const char* advice =
      either_way
          ? "The two sides could as well be joined at their other ends. If they are batches, "
            "remove the difference between them, or fit each alone."
          : "Check that the rows on the two sides belong to one process, and join in this order.";
  return doubting(
      {"gap",
       "No row lies along " + percent(longest / path.length()) + " of the curve, after position " +
           brief(std::fmod(at[found - 1], path.length())) + ", so its route there is a guess.",
       forced ? "Let the data decide whether the curve is closed." : advice,
       {{"from", std::fmod(at[found - 1], path.length())},
        {"to", std::fmod(at[found], path.length())},
        {"share_of_length", longest / path.length()}},
       {problem.drawn.source[rows[(found - 1) % n]], problem.drawn.source[rows[found % n]]}},
      forced || either_way);
}

/// Judged on the inliers, since one wild value is an outlier and not a matter of units.
std::optional<Finding> unequal_scales(const Problem& problem,
                                      const std::vector<std::size_t>& inliers) {
  const Sample& drawn = problem.drawn;
  std::vector<Spread> columns(drawn.points.cols());
  for (std::size_t k = 0; k < inliers.size(); k += inliers.size() / kSearchRows + 1) {
    for (std::size_t j = 0; j < columns.size(); ++j) {
      if (!std::isnan(drawn.points[inliers[k]][j]))
        columns[j].merge({drawn.weights[inliers[k]], drawn.points[inliers[k]][j], 0});
    }
  }
  std::vector<double> variances;
  variances.reserve(columns.size());
  for (const Spread& column : columns)
    variances.push_back(column.weight > 0 ? column.squares / column.weight : 0);
  const std::size_t widest = index_of_max(variances);
  const double most = std::exchange(variances[widest], 0);
  const double rest = sum(variances);
  if (problem.options.standardize || problem.options.lonlat || rest == 0 || most < 49 * rest)
    return std::nullopt;
  const double ratio = std::sqrt(most / variances[index_of_max(variances)]);
  return doubting({"unequal_scales",
                   "One column is " + brief(ratio) +
                       " times as wide as any other, so it all but decides the distances.",
                   "Leave it out if it is an identifier. If the columns have different units, "
                   "standardize them.",
                   {{"share_of_variance", most / (most + rest)}, {"ratio_of_deviations", ratio}},
                   {},
                   widest},
                  ratio > kAbsurdRatio);
}

double cutoffs_away(const Curve& curve, double position, double distance) {
  return distance / interpolate(curve.geometry().cutoff, position / curve.length());
}

/// How a finding names what was fitted: as the thing that rows are far from, and as a model.
struct Names {
  std::string place;
  std::string model;
};

std::optional<Finding> outliers(std::span<const std::uint8_t> flags,
                                const std::function<double(std::size_t)>& in_cutoffs,
                                std::span<const double> weights, const Names& names, bool sampled) {
  std::vector<std::size_t> flagged;
  double farthest = 0;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (flags[i] == 0 || (!weights.empty() && weights[i] == 0)) continue;
    flagged.push_back(i);
    farthest = std::max(farthest, in_cutoffs(i));
  }
  const double share = real(flagged.size()) / real(flags.size() - count_absent(weights));
  if (square(farthest) < kLossLevelsOff && (flagged.size() < 3 || share < 0.005))
    return std::nullopt;
  Finding finding{
      "outliers",
      (sampled ? "About " + brief(100 * share) + "% of the rows lie"
               : counted(flagged.size(), "row") + (flagged.size() == 1 ? " lies" : " lie")) +
          " far from " + names.place + ", where a position means little.",
      "Look at the flagged rows. They may be errors, or a part of the data that " + names.model +
          " does not describe.",
      {{"share", share}, {"farthest_in_cutoffs", farthest}}};
  finding.doubt = share > kManyOutliers;
  if (!sampled) {
    finding.evidence.emplace_back("count", real(flagged.size()));
    finding.rows = std::move(flagged);
  }
  return finding;
}

}  // namespace

std::vector<Finding> plain_findings(const Problem& problem, const Path& path,
                                    const Placement& placed, const Tube& tube, Stop stop) {
  std::vector<std::size_t> inliers;
  for (const std::size_t i : placed.order) {
    if (placed.feet[i].squared_distance <= square(tube.at(path, placed.feet[i].place)))
      inliers.push_back(i);
  }
  std::vector<Finding> findings;
  for (const auto& finding :
       {not_converged(stop, problem.options), root_inside(problem, path), loop(problem, path, tube),
        gap(problem, path, placed, inliers), unequal_scales(problem, inliers)}) {
    if (finding) findings.push_back(*finding);
  }
  return findings;
}

std::vector<Finding> plain_findings(const Problem& problem, const Tree& tree,
                                    const Assignment& rows, Stop stop) {
  std::vector<std::size_t> inliers;
  for (std::size_t i = 0; i < problem.drawn.size(); ++i) {
    if (rows.outlier[problem.drawn.source[i]] == 0) inliers.push_back(i);
  }
  // Rows on no lineage have a finding of their own.
  std::vector<std::uint8_t> flags = rows.outlier;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (std::isnan(rows.mean_position[i])) flags[i] = 0;
  }
  const auto in_cutoffs = [&](std::size_t i) {
    const std::size_t nearest = index_of_max(rows.weights[i]);
    return cutoffs_away(tree.data().curves[nearest], rows.position[i][nearest], rows.distance[i]);
  };
  std::vector<Finding> findings;
  for (const auto& finding :
       {not_converged(stop, problem.options, "Give a lower df."), unequal_scales(problem, inliers),
        outliers(flags, in_cutoffs, problem.options.weights, {"every lineage", "the tree"},
                 false)}) {
    if (finding) findings.push_back(*finding);
  }
  return findings;
}

std::optional<std::string> unmet_df(const FitOptions& options, double df, bool raised) {
  const std::optional<double> asked = options.df;
  if (!asked || std::abs(df - *asked) <= std::max(0.05, 0.005 * *asked)) return std::nullopt;
  return "df is " + brief(df) + ", not the " + brief(*asked) + " asked for: " +
         (raised ? "a stiffer loop would swell away from its rows."
                 : "these rows allow no nearer value.");
}

void add_outliers(std::vector<Finding>& findings, const Curve& curve, const Projection& rows,
                  std::span<const double> weights, bool sampled) {
  const auto in_cutoffs = [&](std::size_t i) {
    return cutoffs_away(curve, rows.position[i], rows.distance[i]);
  };
  if (auto finding =
          outliers(rows.outlier, in_cutoffs, weights, {"the curve", "one curve"}, sampled))
    findings.push_back(std::move(*finding));
}

}  // namespace midline
