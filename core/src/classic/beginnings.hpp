#pragma once

#include "classic/ordered.hpp"

namespace midline::classic {

/// Places `rows`, which were read from `x` and are still in its order, on the start that the
/// options ask for. Returns that curve.
Model begin(Ordered& rows, MatrixView x, const Options& options, double stretch,
            const Workers& workers);

}  // namespace midline::classic
