#pragma once

#include <optional>

#include "data/sample.hpp"
#include "graph/graph.hpp"

namespace midline {

/// Where most rows lie in tight clumps, as repeated measurements of a few samples do, one row for
/// each clump. Their copies are no further evidence, and a curve that visits each in turn would
/// otherwise seem to predict them perfectly.
std::optional<Sample> merged_replicates(const Sample& sample, const Graph& neighbours);

}  // namespace midline
