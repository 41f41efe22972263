#pragma once

#include <cstddef>
#include <vector>

namespace midline {

/// An empty vector with room for `count` values. Where that is large, Linux is asked for huge
/// pages: on small ones, first touching the memory takes longer than most of what is then done with
/// it.
std::vector<double> with_room_for(std::size_t count);

std::vector<double> filled(std::size_t count, double value = 0);

}  // namespace midline
