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
                  " in " + percent(rival->support) +
                  ". Merge clusters that overlap, or name the ends.");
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
    if (sum(through[k]) == 0 || astray[k] <= kMostAstray * placed[k]) continue;
    out.push_back(percent(astray[k] / placed[k]) + " of the rows in " + quoted(options.labels[k]) +
                  " lie only on lineages that do not pass through it. It may mix several states.");
  }
}

void doubt_unlabelled(const Lineages& result, const LineageOptions& options,
                      std::vector<std::string>& out) {
  std::size_t unlabelled = 0;
  std::size_t far = 0;
  for (std::size_t i = 0; i < options.clusters.size(); ++i) {
    if (options.clusters[i] >= 0) continue;
    ++unlabelled;
    far += result.rows.outlier[i];
  }
  if (far < 10 || real(far) <= kMostAstray * real(unlabelled)) return;
  out.push_back(percent(real(far) / real(unlabelled)) +
                " of the unlabelled rows are outliers. If they are a branch, give them a label.");
}

}  // namespace

std::vector<std::string> doubts(const Lineages& result, const LineageOptions& options,
                                const SetAside& aside) {
  std::vector<std::string> sentences;
  if (!aside.scattered.empty()) {
    sentences.push_back("the rows of " + listed(options.labels, aside.scattered) +
                        " are scattered among other clusters, so they are taken as unlabelled. "
                        "They are still placed.");
  }
  if (!aside.absorbed.empty()) {
    sentences.push_back("no lineage ends in " + listed(options.labels, aside.absorbed) +
                        ": no space parts " + (aside.absorbed.size() == 1 ? "it" : "them") +
                        " from the branch alongside. Name any true end as an end.");
  }
  doubt_edges(result, options.labels, sentences);
  doubt_clusters(result, options, sentences);
  doubt_unlabelled(result, options, sentences);
  return sentences;
}

}  // namespace midline
