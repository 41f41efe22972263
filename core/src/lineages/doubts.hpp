#pragma once

#include <string>
#include <vector>

#include "midline/lineages.hpp"

namespace midline {

/// Sentences on edges with little support, and on clusters that lie off their own lineages. The
/// clusters must be those of `options`.
std::vector<std::string> doubts(const Lineages& result, const LineageOptions& options);

}  // namespace midline
