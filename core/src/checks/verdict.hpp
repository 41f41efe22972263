#pragma once

#include <string>
#include <vector>

#include "midline/finding.hpp"

namespace midline {

/// Puts the doubts before the notes, and gives the verdict that the first of them calls for.
/// `if_sound` is the reason when there is none.
Verdict verdict_of(std::vector<Finding>& findings, double stability, std::string if_sound);

/// The same, once more findings have been added.
inline Verdict revised(const Verdict& verdict, std::vector<Finding>& findings) {
  return verdict_of(findings, verdict.stability, verdict.reason);
}

}  // namespace midline
