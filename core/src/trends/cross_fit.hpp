#pragma once

#include <cstddef>
#include <span>

#include "midline/trends.hpp"
#include "support/workers.hpp"
#include "trends/hypothesis.hpp"

namespace midline {

/// Where the rows would lie if only these `columns` of the features were known. The same curves are
/// drawn through the clear components of those, and each row goes to the nearest point of one.
Placing placed_by(const Placing& placing, const Features& features,
                  std::span<const std::size_t> columns, const TrendOptions& options,
                  const Workers& workers);

}  // namespace midline
