#pragma once

#include <cstddef>

/// Input past these limits is refused with an InputError before any work is done.
namespace midline::limits {

inline constexpr std::size_t kRows = 2'000'000'000;
inline constexpr std::size_t kColumns = 100'000;
inline constexpr std::size_t kVertices = 10'000'000;
inline constexpr std::size_t kStarts = 1'000;
inline constexpr int kIterations = 1'000'000;
inline constexpr int kThreads = 4'096;
inline constexpr double kDf = 20'000;
/// The penalty is a length cubed, and must stay inside the range of a double. So no coordinate may
/// exceed this, and the spread of the data may not fall below its reciprocal.
inline constexpr double kMagnitude = 1e60;

}  // namespace midline::limits
