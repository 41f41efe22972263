#pragma once

#include <cstddef>
#include <functional>

#include "midline/trends.hpp"
#include "support/workers.hpp"
#include "trends/column.hpp"
#include "trends/rows.hpp"

namespace midline {

using ColumnVisitor = std::function<void(std::size_t feature, Column column)>;

/// Calls `visit` once for each feature, on any thread, with a copy of its values in the placed
/// rows. Every layout of the same matrix gives the same columns, and so the same bits later on.
void for_each_column(const Features& features, const PlacedRows& rows, const Workers& workers,
                     const ColumnVisitor& visit);

}  // namespace midline
