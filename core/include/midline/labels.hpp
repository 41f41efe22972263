#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

// What users' labels mean, the same in every language.

namespace midline {

/// A cluster's label as it reads, and its value if it was given as a number.
struct Label {
  std::string text;
  std::optional<double> number{};
};

/// The indices of those of `distinct` that name a cluster, in order: numbers by value, then text
/// with its runs of digits by value, so that 2C comes before 16C. "" and "-1" name none. Throws
/// InputError if there are none or too many, or two read the same but for their case.
std::vector<std::size_t> order_labels(std::span<const Label> distinct);

/// The label that `wanted` means. 1, 1.0 and "1" are the same, but two texts only if they are
/// equal: "1.1" and "1.10" are different subclusters.
std::optional<std::size_t> find_label(std::span<const Label> labels, const Label& wanted);

/// The index of a lineage that is given by its leaf's label as text, or by its number from `first`.
/// Throws InputError if there is none, or the number reads as the leaf of another.
std::size_t find_lineage(std::span<const std::string> leaves, const Label& wanted,
                         std::size_t first, const std::string& option = "lineage");

}  // namespace midline
