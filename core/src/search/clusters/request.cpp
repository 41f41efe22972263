#include "search/clusters/request.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "support/require.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

std::string choices(const LineageOptions& options, const Clusters& clusters) {
  std::vector<std::size_t> given;
  for (const std::size_t k : clusters.numbers) given.push_back(clusters.sources[k]);
  given.erase(std::unique(given.begin(), given.end()), given.end());
  return "The labels are " + listed(options.labels, given) + ".";
}

/// Adds the cluster of this name, or all the parts of a label that was split.
void add_named(std::vector<std::size_t>& found, const std::string& label, const std::string& role,
               const LineageOptions& options, const Clusters& clusters) {
  bool any = false;
  for (std::size_t k = 0; k < clusters.numbers.size(); ++k) {
    if (options.labels[clusters.sources[clusters.numbers[k]]] != label) continue;
    any = true;
    if (std::ranges::count(found, k) == 0) found.push_back(k);
  }
  const bool known = std::ranges::count(options.labels, label) > 0;
  require(any, role + " " + in_quotes(label) +
                   (known ? " is a cluster with no usable rows. " : " is not a cluster. ") +
                   choices(options, clusters));
}

std::vector<std::size_t> named_roots(const LineageOptions& options, const Clusters& clusters) {
  std::vector<std::size_t> roots;
  if (options.root_label) {
    add_named(roots, *options.root_label, "the root", options, clusters);
    for (const std::string& label : options.other_roots)
      add_named(roots, label, "the root", options, clusters);
    return roots;
  }
  if (options.root_rows.empty()) {
    require(
        clusters.numbers.size() == 1,
        "a root is needed: the cluster where the lineages begin. " + choices(options, clusters));
    return {0};
  }
  const std::vector<double> votes = root_votes(options, clusters);
  require(sum(votes) > 0, "the root's rows are in no cluster. Name the root by its label. " +
                              choices(options, clusters));
  return {index_of_max(votes)};
}

}  // namespace

std::string listed(const std::vector<std::string>& labels, std::span<const std::size_t> which) {
  std::vector<std::string> chosen;
  for (const std::size_t k : which) chosen.push_back(labels[k]);
  return listed(chosen);
}

void check_options(const LineageOptions& options, std::size_t rows) {
  require(options.resamples <= kMostResamples, "resamples",
          "may be at most " + with_commas(kMostResamples) + ".");
  require(!options.root_label || options.root_rows.empty(),
          "the root is given both as a cluster and as rows. Give only one of them.");
  require(options.root_label || options.other_roots.empty(), "other roots need a first one.");
  if (options.clusters.empty()) {
    require(!options.root_label && options.ends.empty(),
            "a root or an end can be named by its label only when clusters are given.");
    require(!options.root_rows.empty() || !options.time.empty(),
            "a root is needed: the rows where the lineages begin.");
    return;
  }
  require(options.clusters.size() == rows, "there are " +
                                               counted(options.clusters.size(), "label") + " for " +
                                               counted(rows, "row") + ".");
  require(options.labels.size() <= kMostClusters,
          counted(options.labels.size(), "cluster") + " are past the limit of " +
              std::to_string(kMostClusters) + ". Are these the clusters' labels?");
  require(std::set(options.labels.begin(), options.labels.end()).size() == options.labels.size(),
          "two clusters have the same label.");
  for (std::size_t i = 0; i < rows; ++i) {
    if (std::cmp_greater_equal(options.clusters[i], options.labels.size()))
      throw InputError("its cluster is past the last label.", i);
  }
}

std::vector<double> root_votes(const LineageOptions& options, const Clusters& clusters) {
  const auto labels = clusters.of_rows(options);
  std::vector<double> votes(clusters.labels.size());
  for (const std::size_t row : options.root_rows) {
    if (labels[row] >= 0) ++votes[static_cast<std::size_t>(labels[row])];
  }
  return select(votes, clusters.numbers);
}

Terminals named_terminals(const LineageOptions& options, const Clusters& clusters) {
  Terminals terminals{named_roots(options, clusters)};
  for (const std::string& label : options.ends)
    add_named(terminals.ends, label, "the end", options, clusters);
  for (const std::size_t end : terminals.ends) {
    require(
        !terminals.is_root(end) || clusters.numbers.size() == 1,
        in_quotes(clusters.labels[clusters.numbers[end]]) + " cannot be both the root and an end.");
  }
  return terminals;
}

}  // namespace midline
