#include "checks/tree_findings.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "search/clusters/request.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

constexpr double kFirmSupport = 0.75;
/// A weak edge is a doubt when this share of the resamples lack it and have other branches too.
constexpr double kMostUpsets = 0.3;
constexpr double kMostAstray = 0.25;
/// Lineages that leave out more of the rows than this may lack a root or a branch.
constexpr double kMostLeftOut = 0.25;

/// An edge contradicts the times if it goes back past this share of the rows.
constexpr double kMostBackwards = 0.25;

enum class Rank { kNote, kDoubt };

Rank doubt_if(bool grave) { return grave ? Rank::kDoubt : Rank::kNote; }

struct Examiner {
  const Lineages& result;
  const Clusters& clusters;
  const LineageOptions& options;
  std::vector<Finding> findings{};

  [[nodiscard]] std::string named(std::span<const std::size_t> which) const {
    return listed(clusters.labels, which);
  }
  [[nodiscard]] bool given() const { return !options.clusters.empty(); }
  [[nodiscard]] double weight(std::size_t row) const {
    return options.weights.empty() ? 1 : options.weights[row];
  }

  void add(Rank rank, std::string kind, std::string message, std::string advice,
           std::vector<std::size_t> involved,
           std::vector<std::pair<std::string, double>> evidence = {}) {
    findings.push_back({.kind = std::move(kind),
                        .message = std::move(message),
                        .advice = std::move(advice),
                        .evidence = std::move(evidence),
                        .clusters = std::move(involved),
                        .doubt = rank == Rank::kDoubt});
  }

  void disconnected(const Topology& tree, std::span<const double> sizes) {
    std::vector<std::size_t> off;
    double share = 0;
    for (std::size_t k = 0; k < clusters.numbers.size(); ++k) {
      if (tree.holds(k)) continue;
      off.push_back(clusters.numbers[k]);
      share += sizes[k] / sum(sizes);
    }
    if (off.empty()) return;
    add(doubt_if(share > kMostLeftOut), "disconnected",
        "No rows join " + named(off) + " to a root, so the rows there have no position.",
        given() ? "Name another root to give them a tree, or an end to join them across the gap."
                : "Add some of those rows to the root's, to give them a tree.",
        off, {{"share", share}});
  }

  void split() {
    for (std::size_t source = 0; source < options.labels.size() && given(); ++source) {
      std::vector<std::size_t> parts;
      for (std::size_t k = 0; k < clusters.sources.size(); ++k) {
        if (clusters.sources[k] == source) parts.push_back(k);
      }
      if (parts.size() < 2) continue;
      add(Rank::kNote, "split_cluster",
          "The label " + in_quotes(options.labels[source]) + " lies in " +
              counted(parts.size(), "place") + ", which are taken as " + named(parts) + ".",
          "Check that they are different states, and not batches.", parts);
    }
  }

  void scattered() {
    if (clusters.scattered.empty()) return;
    add(Rank::kNote, "scattered_cluster",
        "The rows of " + named(clusters.scattered) +
            " are scattered among other clusters, so they are taken as unlabelled.",
        "They are still placed. Leave them out if they are doublets.", clusters.scattered);
  }

  void loop(ClusterPath ring) {
    for (std::size_t& cluster : ring) cluster = clusters.numbers[cluster];
    add(Rank::kDoubt, "loop",
        "The clusters " + named(ring) + " form a ring, which the tree has cut open.",
        "Where branches rejoin, fit the rows of each by themselves. For a cycle, fit a closed "
        "curve to these clusters.",
        ring);
  }

  /// One finding for all the weak edges, in the words of the one that matters most.
  void weak(std::span<const double> upsets) {
    const auto rival_of = [&](const Edge& edge) {
      return std::ranges::find(result.rivals, edge.to, &Edge::to);
    };
    std::vector<Edge> edges = result.tree.data().edges;
    std::erase_if(edges, [&](const Edge& edge) {
      return !(edge.support < kFirmSupport) || rival_of(edge) == result.rivals.end();
    });
    if (edges.empty()) return;
    std::ranges::stable_sort(
        edges, {}, [&](const Edge& edge) { return std::pair(-upsets[edge.to], edge.support); });
    std::vector<std::size_t> involved;
    for (const Edge& edge : edges) {
      for (const std::size_t k : {edge.from, edge.to, rival_of(edge)->from}) {
        if (std::ranges::count(involved, k) == 0) involved.push_back(k);
      }
    }
    const Edge& edge = edges[0];
    const Edge& rival = *rival_of(edge);
    const bool grave = upsets[edge.to] >= kMostUpsets;
    const std::string others =
        edges.size() == 1 ? "" : " (one of " + counted(edges.size(), "weak edge") + ")";
    add(doubt_if(grave), "weak_edge",
        "The cluster " + in_quotes(clusters.labels[edge.to]) + " follows " +
            in_quotes(clusters.labels[edge.from]) + " in only " + percent(edge.support) +
            " of resamples, and follows " + in_quotes(clusters.labels[rival.from]) + " in " +
            percent(rival.support) + others +
            (grave ? ", which changes the lineages." : ", but the lineages seldom change much."),
        given() ? "Merge clusters that overlap, or name the ends."
                : "Give clusters of your own, and name the ends.",
        std::move(involved),
        {{"support", edge.support},
         {"rival_support", rival.support},
         {"share_with_other_lineages", upsets[edge.to]},
         {"weak_edges", real(edges.size())}});
  }

  void against_time(const Topology& tree) {
    if (clusters.times.empty()) return;
    for (std::size_t k = 0; k < tree.parent.size(); ++k) {
      const double back = clusters.times[tree.parent[k]] - clusters.times[k];
      if (!(back > kMostBackwards)) continue;
      const std::vector which = {clusters.numbers[tree.parent[k]], clusters.numbers[k]};
      add(Rank::kDoubt, "time_conflict",
          in_quotes(clusters.labels[which[1]]) + " follows " +
              in_quotes(clusters.labels[which[0]]) + ", though its rows are earlier.",
          "Check the times and the root.", which, {{"share_of_times_between", back}});
    }
  }

  void overlapping(std::span<const std::size_t> groups) {
    std::vector<std::size_t> which;
    for (const std::size_t k : groups) which.push_back(clusters.numbers[k]);
    if (which.empty()) return;
    add(Rank::kDoubt, "mixed_cluster",
        "The rows of " + named(which) +
            " overlap others so much that no curve meets them in their place.",
        "Merge clusters that overlap.", which);
  }

  void mixed() {
    const auto& paths = result.tree.data().paths;
    Matrix through(clusters.labels.size(), paths.size());
    for (std::size_t lineage = 0; lineage < paths.size(); ++lineage) {
      for (const std::size_t cluster : paths[lineage]) through[cluster][lineage] = 1;
    }
    const auto labels = clusters.of_rows(options);
    std::vector<double> placed(through.rows());
    std::vector<double> astray(through.rows());
    for (std::size_t i = 0; i < labels.size(); ++i) {
      if (labels[i] < 0 || std::isnan(result.rows.distance[i])) continue;
      const auto cluster = static_cast<std::size_t>(labels[i]);
      placed[cluster] += weight(i);
      if (dot(through[cluster], result.rows.weights[i]) == 0) astray[cluster] += weight(i);
    }
    for (std::size_t k = 0; k < placed.size(); ++k) {
      if (sum(through[k]) == 0 || astray[k] <= kMostAstray * placed[k]) continue;
      add(Rank::kDoubt, "mixed_cluster",
          percent(astray[k] / placed[k]) + " of the rows in " + in_quotes(clusters.labels[k]) +
              " lie only on lineages that do not pass through it.",
          "It may mix several states. Cut it into smaller clusters.", {k},
          {{"share", astray[k] / placed[k]}});
    }
  }

  void unlabelled() {
    constexpr std::size_t kFewest = 10;
    std::size_t count = 0;
    std::vector<std::size_t> far;
    for (std::size_t i = 0; i < options.clusters.size(); ++i) {
      if (options.clusters[i] >= 0 || weight(i) == 0) continue;
      ++count;
      if (result.rows.outlier[i] == 1 && sum(result.rows.weights[i]) > 0) far.push_back(i);
    }
    const double share = real(far.size()) / real(count);
    if (far.size() < kFewest || share <= kMostAstray) return;
    add(Rank::kDoubt, "unlabelled_branch", percent(share) + " of the unlabelled rows are outliers.",
        "If they are a branch, give them a label.", {}, {{"share", share}});
    findings.back().rows = std::move(far);
  }
};

}  // namespace

std::vector<Finding> tree_findings(const Lineages& result, const Clusters& clusters,
                                   const Arrangement& arrangement, const Stability& stability,
                                   std::span<const std::size_t> misplaced,
                                   const LineageOptions& options) {
  Examiner examiner{result, clusters, options};
  examiner.disconnected(arrangement.tree, stability.sizes);
  examiner.split();
  examiner.scattered();
  for (const ClusterPath& ring : arrangement.rings) examiner.loop(ring);
  examiner.against_time(arrangement.tree);
  examiner.weak(stability.upsets);
  if (examiner.given()) {
    examiner.overlapping(misplaced);
    examiner.mixed();
    examiner.unlabelled();
  }
  return std::move(examiner.findings);
}

}  // namespace midline
