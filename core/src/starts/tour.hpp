#pragma once

#include "midline/matrix.hpp"
#include "smoothing/smoother.hpp"

namespace midline {

/// `points` in the order of a short path through them all, or of a short loop. An open path begins
/// and ends at the pins that are given. Steps cost their squared length, so that one long jump is
/// worse than several short ones.
Matrix short_tour(Matrix points, bool closed, const Pins& pins);

}  // namespace midline
