#pragma once

#include <string>
#include <vector>

#include "midline/finding.hpp"

namespace midline {

// These two were set on the time courses and shapes of benchmarks/corpus.py.
/// Bad orders have a stability of up to 0.84, and nine in ten good ones have more than this.
inline constexpr double kStable = 0.87;
/// A curve that is shorter or longer than the supported one by this factor measures something else.
inline constexpr double kOtherLength = 1.42;

/// Puts the doubts before the notes, and gives the verdict that the first of them calls for.
/// `if_sound` is the reason when there is none.
Verdict verdict_of(std::vector<Finding>& findings, double stability, std::string if_sound);

/// The same, once more findings have been added.
inline Verdict revised(const Verdict& verdict, std::vector<Finding>& findings) {
  return verdict_of(findings, verdict.stability, verdict.reason);
}

}  // namespace midline
