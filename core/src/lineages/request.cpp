#include "lineages/request.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "support/require.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

std::string choices(const LineageOptions& options, std::span<const std::size_t> present) {
  return "The labels are " + listed(options.labels, present) + ".";
}

std::size_t find_label(const std::string& label, const std::string& role,
                       const LineageOptions& options, std::span<const std::size_t> present) {
  for (std::size_t k = 0; k < present.size(); ++k) {
    if (options.labels[present[k]] == label) return k;
  }
  const bool known = std::count(options.labels.begin(), options.labels.end(), label) > 0;
  throw InputError(role + " " + quoted(label) +
                   (known ? " is a cluster with no complete rows. " : " is not a cluster. ") +
                   choices(options, present));
}

std::size_t find_root(const LineageOptions& options, std::span<const std::size_t> present) {
  if (options.root_label) return find_label(*options.root_label, "the root", options, present);
  if (options.root_rows.empty()) {
    require(present.size() == 1,
            "a root is needed: the cluster where the lineages begin. " + choices(options, present));
    return 0;
  }
  std::vector<double> votes(options.labels.size());
  for (const std::size_t row : options.root_rows) {
    if (options.clusters[row] >= 0) ++votes[static_cast<std::size_t>(options.clusters[row])];
  }
  votes = select(votes, present);
  require(sum(votes) > 0, "the root's rows are in no cluster. Name the root by its label. " +
                              choices(options, present));
  return index_of_max(votes);
}

}  // namespace

std::string listed(const std::vector<std::string>& labels, std::span<const std::size_t> which) {
  std::string list;
  for (const std::size_t k : which) list += (list.empty() ? "" : ", ") + quoted(labels[k]);
  return list;
}

void check_options(const LineageOptions& options, std::size_t rows) {
  require(options.resamples <= kMostResamples,
          "there may be at most " + counted(kMostResamples, "resample") + ".");
  require(!options.root_label || options.root_rows.empty(),
          "the root is given both as a cluster and as rows. Give only one of them.");
  if (options.clusters.empty()) {
    require(!options.root_label && options.ends.empty(),
            "a root or an end can be named by its label only when clusters are given.");
    require(!options.root_rows.empty(), "a root is needed: the rows where the lineages begin.");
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

Terminals find_terminals(const LineageOptions& options, std::span<const std::size_t> present) {
  require(!present.empty(),
          "no complete row has a cluster. Leave out the clusters, and they will be found.");
  Terminals terminals{find_root(options, present)};
  for (const std::string& label : options.ends) {
    terminals.ends.push_back(find_label(label, "the end", options, present));
    require(terminals.ends.back() != terminals.root || present.size() == 1,
            quoted(label) + " cannot be both the root and an end.");
  }
  return terminals;
}

}  // namespace midline
