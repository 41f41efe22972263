#pragma once

#include <string>

#include "midline/json.hpp"

namespace midline {

/// An object with a line for each field. A number has the fewest digits that give its bits back,
/// which R's JSON library cannot write.
std::string json_text(const Json::Object& fields);

}  // namespace midline
