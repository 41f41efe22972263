#pragma once

#include <cstddef>
#include <span>

#include "data/groups.hpp"

namespace midline {

/// Whether a cluster's rows are strewn among the others', as doublets or cells of unknown type are.
/// Such a cluster is no stage, and since it touches everything it would be the hub of the tree.
bool is_scattered(std::span<const Group> clusters, std::size_t which);

}  // namespace midline
