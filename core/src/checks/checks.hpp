#pragma once

#include <optional>

#include "checks/subject.hpp"
#include "midline/diagnose.hpp"

namespace midline {

/// Fills the tables of `diagnosis`. Returns the note smoothing_sensitive, where it holds.
std::optional<Finding> check_refits(const Subject& subject, const Fitted& fitted,
                                    Diagnosis& diagnosis);

std::optional<Finding> tied_projections(const Subject& subject);
std::optional<Finding> single_point_bend(const Subject& subject);

}  // namespace midline
