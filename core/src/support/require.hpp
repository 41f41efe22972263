#pragma once

#include <string>

#include "midline/error.hpp"

namespace midline {

inline void require(bool condition, const std::string& otherwise) {
  if (!condition) throw InputError(otherwise);
}

}  // namespace midline
