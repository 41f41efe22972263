#pragma once

#include <cstddef>
#include <span>

#include "midline/trends.hpp"
#include "support/workers.hpp"

namespace midline {

/// The scores of `rows` on those principal components of these standardised `columns` that stand
/// out from noise, and at least on the first. The features are never made dense.
Matrix clear_components(const Features& features, std::span<const std::size_t> rows,
                        std::span<const std::size_t> columns, const Workers& workers);

}  // namespace midline
