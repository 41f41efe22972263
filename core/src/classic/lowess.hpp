#pragma once

#include <span>

#include "midline/classic.hpp"
#include "support/workers.hpp"

namespace midline::classic {

/// Each column smoothed against the ascending positions `x`.
Matrix lowess(std::span<const double> x, const Matrix& columns, const Lowess& options,
              const Workers& workers);

/// The same, with half of the rows repeated beyond each end. `x` is not all one value.
Matrix lowess(std::span<const double> x, const Matrix& columns, const PeriodicLowess& options,
              const Workers& workers);

}  // namespace midline::classic
