#pragma once

#include <string>
#include <vector>

#include "midline/lineages.hpp"

namespace midline {

/// Sentences on edges with little support, on clusters that lie off their own lineages, and on the
/// `absorbed` ones, which were nearly leaves. The clusters must be those of `options`.
std::vector<std::string> doubts(const Lineages& result, const LineageOptions& options,
                                std::span<const std::size_t> absorbed);

}  // namespace midline
