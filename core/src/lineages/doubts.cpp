#include "lineages/doubts.hpp"

#include <algorithm>
#include <cmath>

#include "lineages/request.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

constexpr double kFirmSupport = 0.75;
constexpr double kMostAstray = 0.25;

void doubt_edges(const Lineages& result, const std::vector<std::string>& labels,
                 std::vector<std::string>& out) {
  for (const Edge& edge : result.tree.data().edges) {
    const auto rival = std::find_if(result.rivals.begin(), result.rivals.end(),
                                    [&](const Edge& other) { return other.to == edge.to; });
    if (!(edge.support < kFirmSupport) || rival == result.rivals.end()) continue;
    out.push_back(quoted(labels[edge.to]) + " follows " + quoted(labels[edge.from]) + " in only " +
                  percent(edge.support) + " of resamples, and " + quoted(labels[rival->from]) +
                  " in " + percent(rival->support) + ". Name the ends, if you know them.");
  }
}

void doubt_clusters(const Lineages& result, const LineageOptions& options,
                    std::vector<std::string>& out) {
  const auto& paths = result.tree.data().paths;
  Matrix through(options.labels.size(), paths.size());
  for (std::size_t lineage = 0; lineage < paths.size(); ++lineage) {
    for (const std::size_t cluster : paths[lineage]) through[cluster][lineage] = 1;
  }
  std::vector<double> placed(through.rows());
  std::vector<double> astray(through.rows());
  for (std::size_t i = 0; i < options.clusters.size(); ++i) {
    if (options.clusters[i] < 0 || std::isnan(result.rows.distance[i])) continue;
    const auto cluster = static_cast<std::size_t>(options.clusters[i]);
    ++placed[cluster];
    if (dot(through[cluster], result.rows.weights[i]) == 0) ++astray[cluster];
  }
  for (std::size_t k = 0; k < placed.size(); ++k) {
    if (astray[k] <= kMostAstray * placed[k]) continue;
    out.push_back(percent(astray[k] / placed[k]) + " of the rows in " + quoted(options.labels[k]) +
                  " lie only on lineages that do not pass through it. It may mix several states.");
  }
}

}  // namespace

std::vector<std::string> doubts(const Lineages& result, const LineageOptions& options,
                                std::span<const std::size_t> absorbed) {
  std::vector<std::string> sentences;
  if (!absorbed.empty()) {
    sentences.push_back("no lineage ends in " + listed(options.labels, absorbed) +
                        ": no space parts " + (absorbed.size() == 1 ? "it" : "them") +
                        " from the branch alongside. Name the ends, if you know them.");
  }
  doubt_edges(result, options.labels, sentences);
  doubt_clusters(result, options, sentences);
  return sentences;
}

}  // namespace midline
