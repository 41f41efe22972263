#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "data/groups.hpp"
#include "search/tree_search.hpp"
#include "solve/estimate.hpp"

namespace midline {

/// The groups that lie on the routes, and the routes in their numbers.
struct Stages {
  Stages(std::span<const Group> all, Routes given) : routes(std::move(given)) {
    std::map<std::size_t, std::size_t> numbers;
    for (auto& route : routes) {
      for (std::size_t& k : route) {
        const auto [entry, fresh] = numbers.try_emplace(k, groups.size());
        if (fresh) {
          groups.push_back(all[k]);
          sources.push_back(k);
        }
        k = entry->second;
      }
    }
  }

  std::vector<Group> groups;
  /// Their numbers among all the groups.
  std::vector<std::size_t> sources;
  Routes routes;
};

/// The rows to which a tree is fitted, in all their columns.
struct TreeRows {
  TreeRows(const Stages& stages, double spread, Loss loss, const Workers& workers)
      : strata(stratified(stages.groups, spread)),
        weights(tempered(strata.sample.weights)),
        pins(root_pin(stages.groups, stages.routes)),
        setting{strata.sample.points, weights, loss, pins, workers} {
    setting.groups = strata.begins;
  }
  TreeRows(const TreeRows&) = delete;
  TreeRows& operator=(const TreeRows&) = delete;

  Strata strata;
  std::vector<double> weights;
  Pins pins;
  Setting setting;
};

}  // namespace midline
