#pragma once

#include <string>

#include "midline/error.hpp"

namespace midline {

inline void require(bool condition, const std::string& otherwise) {
  if (!condition) throw InputError(otherwise);
}

/// The same for an option, which is the subject of the sentence.
inline void require(bool condition, const std::string& option, const std::string& otherwise) {
  if (!condition) throw InputError(Fault{"option", option, otherwise});
}

}  // namespace midline
