#include "midline/summary.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "support/text.hpp"

namespace midline {
namespace {

using Facts = std::vector<std::pair<std::string, std::string>>;
using Names = std::vector<std::string>;

constexpr std::size_t kMargin = 12;
constexpr std::size_t kMostLabels = 8;

std::string whole_percent(double share) { return brief(std::nearbyint(100 * share)) + "%"; }

std::string length_of(const Curve& curve) {
  return curve.data().chart ? readable(curve.length(), 4) + " m" : brief(curve.length(), 4);
}

std::string laid_out(const std::string& title, Facts facts, const Remarks& remarks,
                     const Terms& terms) {
  for (std::string& warning : other_warnings(remarks))
    facts.emplace_back("warning", std::move(warning));
  Names lines = {remarks.verdict ? summary(*remarks.verdict) : "", title};
  for (const auto& [name, text] : facts) {
    if (!text.empty()) lines.push_back("  " + padded(name, kMargin) + text);
  }
  lines.push_back(describe(remarks, terms, 2, kMargin));
  return joined(lines, "\n");
}

Names describe_edges(const std::vector<Edge>& edges, const Names& labels) {
  Names texts(edges.size());
  std::ranges::transform(edges, texts.begin(), [&](const Edge& edge) {
    return labels.at(edge.from) + " > " + labels.at(edge.to) + " " + whole_percent(edge.support);
  });
  return texts;
}

/// The weakest edges by name, and the rest at once.
std::string describe_support(std::vector<Edge> edges, const Names& labels) {
  constexpr std::size_t kMostNamed = 4;
  if (edges.empty() || std::isnan(edges[0].support)) return edges.empty() ? "" : "not measured";
  std::ranges::stable_sort(edges, {}, &Edge::support);
  std::size_t weak = 0;
  while (weak < std::min(kMostNamed, edges.size()) && edges[weak].support < 1) ++weak;
  Names parts = describe_edges(edges, labels);
  parts.resize(weak);
  if (weak < edges.size()) {
    const double least = edges[weak].support;
    parts.push_back((least < 1 ? "at least " : "") + whole_percent(least) + " for every " +
                    (weak > 0 ? "other edge" : "edge"));
  }
  return joined(parts, ", ");
}

std::string describe_lineage(const TreeFacts& found, std::size_t lineage) {
  constexpr std::size_t kMostSteps = 10;
  Names steps;
  for (const std::size_t k : found.tree.data().paths[lineage]) steps.push_back(found.labels.at(k));
  if (steps.size() > kMostSteps) *steps.erase(steps.begin() + 3, steps.end() - 6) = "...";
  return joined(steps, " > ") + " (length " + length_of(found.tree.data().curves[lineage]) +
         (found.members.empty() ? "" : ", " + counted(found.members.at(lineage), "row")) + ")";
}

std::string describe_clusters(const TreeFacts& found, std::size_t unlabelled) {
  std::set<std::size_t> passed;
  for (const auto& path : found.tree.data().paths) passed.insert(path.begin(), path.end());
  Names off;
  for (std::size_t k = 0; k < found.labels.size(); ++k) {
    if (!passed.contains(k)) off.push_back(found.labels[k]);
  }
  return std::to_string(found.labels.size()) +
         (off.empty() ? "" : " (off the tree: " + first_few(off, kMostLabels) + ")") +
         (unlabelled == 0 ? "" : ", and " + counted(unlabelled, "row") + " in none");
}

std::string describe_roots(const TreeFacts& found) {
  Names roots;
  for (const auto& path : found.tree.data().paths) {
    if (std::ranges::count(roots, found.labels.at(path[0])) == 0)
      roots.push_back(found.labels[path[0]]);
  }
  return first_few(roots, kMostLabels);
}

}  // namespace

std::string describe(const RowCounts& counts) {
  return counted(counts.rows, "row") + ", " + counted(counts.outliers, "outlier") +
         (counts.on_no_lineage == 0
              ? ""
              : " (" + with_commas(counts.on_no_lineage) + " on no lineage)") +
         (counts.dropped == 0 ? "" : ", " + with_commas(counts.dropped) + " dropped");
}

std::string describe(Stop stop, std::size_t iterations) {
  const std::string taken = counted(iterations, "iteration");
  if (stop == Stop::kConverged) return "Converged after " + taken + ".";
  if (stop == Stop::kMaxIterations) return "Not converged: reached the limit of " + taken + ".";
  return "Not converged: after " + taken + ", no step lowered the criterion as it should have.";
}

std::string describe_columns(std::size_t count, const Names& names) {
  constexpr std::size_t kMostNames = 6;
  Names shown = names;
  shown.resize(std::min(kMostNames, names.size()));
  if (names.size() > kMostNames) shown.emplace_back("...");
  return counted(count, "column") + (names.empty() ? "" : " (" + joined(shown, ", ") + ")");
}

std::string summary(const FitFacts& fit, const Remarks& remarks, const Terms& terms) {
  const Curve& curve = fit.curve;
  const std::string decided =
      std::string(curve.closed() ? ", closed" : ", left open") + " to suit the data";
  return laid_out((curve.closed() ? "Closed principal curve, " : "Open principal curve, ") +
                      name_of(fit.loss) + " loss",
                  {{"data", fit.rows},
                   {"curve", "length " + length_of(curve) + " in " +
                                 describe_columns(curve.dimensions(), terms.columns) +
                                 (fit.left_to_data ? decided : "")},
                   {"smoothness", "df " + readable(fit.df) + ", penalty " + brief(fit.penalty)},
                   {"explained", percent(fit.variance_explained) + " of the variance"},
                   {"start", fit.start + (fit.candidates == 0 || fit.start == "time"
                                              ? ""
                                              : ", the best of " + std::to_string(fit.candidates))},
                   {"status", describe(fit.stop, fit.iterations)}},
                  remarks, terms);
}

Facts describe(const TreeFacts& found, const Terms& terms) {
  constexpr std::size_t kMostLineages = 12;
  constexpr std::size_t kMostRivals = 3;
  const std::size_t size = found.tree.size();
  Facts facts;
  if (found.fitted)
    facts.emplace_back("clusters", describe_clusters(found, found.fitted->unlabelled));
  for (std::size_t k = 0; k < std::min(size, kMostLineages); ++k)
    facts.emplace_back("lineage " + std::to_string(k + terms.first), describe_lineage(found, k));
  if (size > kMostLineages)
    facts.emplace_back("", "and " + std::to_string(size - kMostLineages) + " more");
  if (found.fitted || found.rows.empty())
    facts.emplace_back("support", describe_support(found.tree.data().edges, found.labels));
  if (found.fitted) {
    facts.emplace_back("rivals",
                       first_few(describe_edges(found.fitted->rivals, found.labels), kMostRivals));
    facts.emplace_back("status", found.fitted->converged ? "Converged." : "Not converged.");
  }
  return facts;
}

std::string summary(const TreeFacts& found, const Remarks& remarks, const Terms& terms) {
  const std::string lineages = counted(found.tree.size(), "lineage");
  const std::string space =
      describe_columns(found.tree.data().curves[0].dimensions(), terms.columns);
  Facts facts = describe(found, terms);
  if (found.rows.empty())
    return laid_out("Tree of " + lineages + " in " + space, facts, remarks, terms);
  facts.emplace(facts.begin(), "data", found.rows + ", in " + space);
  return laid_out(
      found.fitted ? lineages + " from " + describe_roots(found) : "Rows placed on " + lineages,
      facts, remarks, terms);
}

}  // namespace midline
