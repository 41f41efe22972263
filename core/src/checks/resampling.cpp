#include "checks/resampling.hpp"

#include <algorithm>
#include <cmath>

#include "data/blocks.hpp"
#include "midline/bootstrap.hpp"
#include "support/numeric.hpp"
#include "support/require.hpp"
#include "support/text.hpp"
#include "support/workers.hpp"

namespace midline {

void check_replicates(std::size_t replicates) {
  require(replicates >= 2 && replicates <= kMostReplicates, "replicates",
          "must be between 2 and " + std::to_string(kMostReplicates) + ".");
}

void check_level(double level, std::size_t replicates) {
  require(level > 0 && level < 1, "level",
          "must be between 0 and 1, such as 0.9, not " + brief(level) + ".");
  require(replicates > 0, "the bootstrap has no replicates.");
}

Random replicate_stream(std::uint64_t seed, std::size_t replicate) {
  return {seed, (std::uint64_t{1} << 32U) + replicate};
}

double random_weight(Random& random, double stands_for) {
  return 1 + (-std::log(random.uniform()) - 1) / std::sqrt(stands_for);
}

Alignment align(std::vector<double> from, std::span<const double> to, double slope, bool fixed) {
  if (from.empty()) return {0, slope};
  const double mean = sum(from) / real(from.size());
  for (double& position : from) position -= mean;
  if (!fixed && dot(from, to) > 0) slope = dot(from, to) / dot(from, from);
  return {sum(to) / real(to.size()) - slope * mean, slope};
}

Matrix intervals(MatrixView points, double level, std::size_t replicates,
                 std::optional<double> length, const ProjectOptions& options,
                 const std::function<Moves(MatrixView, std::size_t)>& moves_of) {
  const Rows rows{points, {}, options.missing};
  check_rows(rows);
  Matrix bounds(points.rows(), 2);
  const Chunks chunks(points.rows(), points.cols() * replicates);
  Workers(options.threads, options.poll).run(chunks.count(), [&](std::size_t chunk) {
    // Many rows meet each replicate while it is in the cache.
    Blocks blocks(rows, nullptr, chunks.begin(chunk), chunks.end(chunk), 65'536);
    while (blocks.next()) {
      Moves moves = moves_of({blocks.values().data(), blocks.count(), points.cols(),
                              static_cast<std::ptrdiff_t>(points.cols()), 1},
                             blocks.first());
      for (std::size_t i = 0; i < blocks.count(); ++i) {
        const auto out = bounds[blocks.first() + i];
        const double own = out[0] = out[1] = moves.own[i];
        if (std::isnan(own)) continue;
        out[0] += std::min(0.0, quantile(moves.by_replicate[i], (1 - level) / 2));
        out[1] += std::max(0.0, quantile(moves.by_replicate[i], (1 + level) / 2));
        if (!length) continue;
        out[0] = std::max(0.0, out[0]);
        out[1] = std::min(std::max(own, *length), out[1]);
      }
    }
  });
  return bounds;
}

}  // namespace midline
