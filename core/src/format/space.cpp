#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "midline/error.hpp"
#include "midline/saved.hpp"
#include "support/numeric.hpp"

namespace midline {
namespace {

constexpr std::size_t kGenes = 5;
/// Chance leaves a mean of about one deviation over the root of the number of rows. Single
/// precision, or six digits in a file, leave far less than this.
constexpr double kCentred = 1e-5;
constexpr double kSame = 1e-3;
/// A few made-up rows may be symmetric about 0.
constexpr std::size_t kFewestRows = 10;

struct Moments {
  Space space;
  bool centred;
};

Moments moments_of(MatrixView points) {
  Matrix sums(points.cols(), 3);
  std::vector<double> row(points.cols());
  for (std::size_t i = 0; i < points.rows(); ++i) {
    points.read(i, row);
    for (std::size_t j = 0; j < row.size(); ++j) {
      if (std::isfinite(row[j]))
        add_scaled(sums[j], row[j] / real(points.rows()), std::array{1.0, row[j], square(row[j])});
    }
  }
  Moments found{{points.rows(), {}, {}, {}}, points.rows() >= kFewestRows};
  for (std::size_t j = 0; j < sums.rows(); ++j) {
    const double deviation = std::sqrt(sums[j][1]);
    found.centred = found.centred && std::abs(sums[j][0]) < kCentred * deviation;
    found.space.deviation.push_back(deviation);
    found.space.skewness.push_back(deviation > 0 ? sums[j][2] / cube(deviation) : 0);
  }
  return found;
}

/// The genes that weigh most in the first component.
Loadings leading_genes(const Loadings& all, std::size_t columns) {
  Loadings few{{}, Matrix(0, columns)};
  if (all.values.cols() < columns || !std::isfinite(sum(all.values.values()))) return few;
  std::vector<double> weights(all.values.rows());
  for (std::size_t k = 0; k < weights.size(); ++k) weights[k] = -std::abs(all.values[k][0]);
  for (const std::size_t k : sorted_order(weights)) {
    if (few.genes.size() == kGenes) break;
    if (std::ranges::count(all.genes, all.genes.at(k)) > 1) continue;
    few.genes.push_back(all.genes[k]);
    few.values.append(all.values[k].first(columns));
  }
  return few;
}

bool differ(const Loadings& known, const Loadings& other) {
  const std::size_t columns = known.values.cols();
  for (std::size_t k = 0; k < known.genes.size() && other.values.cols() >= columns; ++k) {
    const auto at = static_cast<std::size_t>(std::ranges::find(other.genes, known.genes[k]) -
                                             other.genes.begin());
    if (at < other.values.rows() &&
        squared_distance(known.values[k], other.values[at].first(columns)) >
            square(kSame) * dot(known.values[k], known.values[k]))
      return true;
  }
  return false;
}

bool is_same(const Space& a, const Space& b) {
  return a.rows == b.rows && a.deviation.size() == b.deviation.size() &&
         squared_distance(a.deviation, b.deviation) <
             square(kSame) * dot(a.deviation, a.deviation) &&
         squared_distance(a.skewness, b.skewness) < square(kSame);
}

[[noreturn]] void refuse(const std::string& sign) {
  throw InputError(Fault{"other_space", "",
                         "the new rows have a PCA of their own: " + sign +
                             ". Their positions could be wrong, or reversed.",
                         "Give them the fit's own PCA, with its mean and its loadings. If they "
                         "have it, set same_space."});
}

}  // namespace

std::optional<Space> space_of(MatrixView points, const Loadings& loadings) {
  Moments found = moments_of(points);
  found.space.loadings = leading_genes(loadings, points.cols());
  if (!found.centred && found.space.loadings.genes.empty()) return std::nullopt;
  return std::move(found.space);
}

void check_space(const Space& space, MatrixView points, const Loadings& loadings) {
  if (differ(space.loadings, loadings)) refuse("its loadings differ from the fit's");
  // Only all the rows of a PCA have a mean of 0 in it. If the fit had a part of those, the loadings
  // tell that they are the same.
  const Moments found = moments_of(points);
  const bool vouched = found.space.rows > space.rows &&
                       std::ranges::any_of(space.loadings.genes, [&](const auto& gene) {
                         return std::ranges::count(loadings.genes, gene) > 0;
                       });
  if (found.centred && !vouched && !is_same(space, found.space))
    refuse("they are centred on their own mean");
}

}  // namespace midline
