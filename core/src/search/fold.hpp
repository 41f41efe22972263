#pragma once

#include <optional>

#include "search/route.hpp"

namespace midline {

/// If an open route runs out along one strand and back along another that no rows join to it, the
/// polyline midway between them. No start need have found that: the banks of a river may be as far
/// apart as its meanders.
std::optional<Matrix> folded(const Route& tour, const SearchSample& sample);

}  // namespace midline
