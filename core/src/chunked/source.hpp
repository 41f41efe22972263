#pragma once

#include <memory>

#include "midline/chunked.hpp"
#include "solve/source.hpp"

namespace midline {

/// The side of a chunked fit that asks the questions. `rows` must outlive it.
std::unique_ptr<Source> chunked_source(const ChunkedRows& rows, Missing missing,
                                       const std::optional<Chart>& chart = {});

}  // namespace midline
