#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "midline/fit.hpp"
#include "midline/json.hpp"
#include "midline/labels.hpp"
#include "midline/tree.hpp"

// The curve file and the tree file of docs/curve-file.md.

namespace midline {

/// How a curve was fitted. It is kept for the reader, and changes no result.
struct Origin {
  double df;
  double penalty;
  Loss loss;
};

/// What each gene contributes to each principal component: a row of `values` for each gene.
struct Loadings {
  std::vector<std::string> genes{};
  Matrix values{};
};

/// Enough of the principal components that a fit was made in to know them again.
struct Space {
  /// Of the fitted rows: their number, and for each column their deviation and skewness.
  std::size_t rows;
  std::vector<double> deviation;
  std::vector<double> skewness;
  /// Of a few genes, if they are known.
  Loadings loadings;
};

/// Empty unless the points are principal components: they have loadings, or are centred exactly.
std::optional<Space> space_of(MatrixView points, const Loadings& loadings = {});

/// Throws InputError, with the code "other_space", if the points have a PCA of their own.
void check_space(const Space& space, MatrixView points, const Loadings& loadings = {});

struct SavedCurve {
  Curve curve;
  std::optional<std::vector<std::string>> columns{};
  std::optional<Origin> fit{};
  std::optional<Space> space{};
};

struct SavedTree {
  Tree tree;
  /// One that is a whole number is saved as such, and any other as its text.
  std::vector<Label> labels;
  std::optional<std::vector<std::string>> columns{};
  std::optional<Space> space{};
};

/// The text of a file, in UTF-8. Reading it back gives the same bits.
std::string to_json(const SavedCurve& saved);
std::string to_json(const SavedTree& saved);

enum class Wanted { kCurve, kTree, kEither };

/// Throws InputError if the file is damaged or from a later version. For the other kind of file its
/// code is "curve_file" or "tree_file", after what the file holds.
std::variant<SavedCurve, SavedTree> from_json(const Json& file, Wanted wanted = Wanted::kEither);

}  // namespace midline
