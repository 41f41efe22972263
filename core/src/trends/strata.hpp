#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "midline/matrix.hpp"
#include "trends/contrasts.hpp"

namespace midline {

/// What the law of the scores needs to know of one stratum's rows: of their entries in the
/// contrasts, which are their weights times the contrasts' values there.
struct Stratum {
  double rows = 0;
  double weight = 0;
  /// The products of the entries in the emphasised waves, and the sum of their lengths' fourth
  /// powers.
  Matrix gram{};
  double trace = 0;
  double gram_squares = 0;
  double fourth = 0;
  /// Rows 0 to 2 have the sums of the squares, cubes and fourth powers of the entries in each
  /// window.
  Matrix window_powers{};
  /// The entries of evenly spaced rows.
  Matrix deck{};
  /// As columns, those of a few rows, among them all that stand out, and how many each stands for.
  Matrix examples{};
  std::vector<double> stands_for{};
};

/// One for each block of the model. Rows of weight 0 are passed over. `order` sorts them by
/// position.
std::vector<Stratum> describe_strata(const Contrasts& contrasts, const ModelRows& model,
                                     std::span<const std::size_t> order);

}  // namespace midline
