#include "data/survey.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "support/random.hpp"

namespace midline {
namespace {

std::uint64_t hash_row(Point row, std::uint64_t seed) {
  std::uint64_t hash = 0;
  for (const double value : row) {
    seed += kGoldenStep;
    // Adding zero turns -0 into 0.
    if (!std::isnan(value)) hash += scramble(std::bit_cast<std::uint64_t>(value + 0.0) ^ seed);
  }
  return hash;
}

void merge_copies(std::vector<Draw>& draws) {
  std::vector<double> keys(draws.size());
  std::transform(draws.begin(), draws.end(), keys.begin(),
                 [](const Draw& draw) { return static_cast<double>(draw.hash); });
  std::vector<Draw> distinct;
  for (const std::size_t i : sorted_order(keys)) {
    if (distinct.empty() || distinct.back().hash != draws[i].hash) {
      distinct.push_back(draws[i]);
    } else {
      distinct.back().weight += draws[i].weight;
      distinct.back().copies += draws[i].copies;
    }
  }
  draws = std::move(distinct);
}

void add_spreads(Blocks& blocks, std::span<const double> weights, std::vector<Spread>& columns) {
  const std::size_t d = columns.size();
  const auto values = blocks.values();
  for (std::size_t j = 0; j < d; ++j) {
    // Sums are taken about one of the values, so an offset costs no digits.
    double origin = kNaN;
    for (std::size_t i = 0; i < weights.size() && std::isnan(origin); ++i) {
      if (weights[i] > 0) origin = values[i * d + j];
    }
    double weight = 0;
    double first = 0;
    double second = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const double offset = values[i * d + j] - origin;
      if (std::isnan(offset)) continue;
      weight += weights[i];
      first += weights[i] * offset;
      second += weights[i] * offset * offset;
    }
    if (weight > 0)
      columns[j].merge(
          {weight, origin + first / weight, std::max(0.0, second - first * (first / weight))});
  }
}

Survey survey_chunk(const Rows& rows, std::size_t begin, std::size_t end, double threshold,
                    std::uint64_t seed) {
  Survey result{std::vector<Spread>(rows.points.cols()), {}, {}, threshold};
  Blocks blocks(rows, nullptr, begin, end);
  std::vector<double> weights;
  while (blocks.next()) {
    weights.resize(blocks.count());
    for (std::size_t i = 0; i < blocks.count(); ++i) {
      const auto x = blocks.row(i);
      weights[i] = rows.weight(blocks.first() + i);
      if (blocks.has_missing() &&
          std::all_of(x.begin(), x.end(), [](double v) { return std::isnan(v); }))
        continue;
      const std::uint64_t hash = hash_row(x, seed);
      if (unit_interval(hash) < threshold * weights[i])
        result.draws.push_back({0, hash, blocks.first() + i, weights[i], 1});
    }
    add_spreads(blocks, weights, result.columns);
  }
  merge_copies(result.draws);
  return result;
}

Survey survey_below(const Rows& rows, double threshold, std::uint64_t seed,
                    const Workers& workers) {
  const Chunks chunks(rows.size(), rows.points.cols());
  std::vector<Survey> parts(chunks.count());
  workers.run(chunks.count(), [&](std::size_t chunk) {
    parts[chunk] = survey_chunk(rows, chunks.begin(chunk), chunks.end(chunk), threshold, seed);
  });
  Survey whole{std::vector<Spread>(rows.points.cols()), {}, {}, threshold};
  for (const Survey& part : parts) {
    for (std::size_t j = 0; j < whole.columns.size(); ++j) whole.columns[j].merge(part.columns[j]);
    whole.draws.insert(whole.draws.end(), part.draws.begin(), part.draws.end());
  }
  merge_copies(whole.draws);
  return whole;
}

}  // namespace

void Spread::merge(const Spread& other) {
  if (other.weight == 0) return;
  const double share = other.weight / (weight + other.weight);
  const double shift = other.mean - mean;
  squares += other.squares + shift * shift * weight * share;
  mean += shift * share;
  weight += other.weight;
}

Survey survey(const Rows& rows, std::size_t wanted, std::uint64_t seed, const Workers& workers) {
  const double total = rows.weights.empty() ? real(rows.size()) : sum(rows.weights);
  double threshold = rows.size() > wanted ? real(wanted) / total : kInfinity;
  Survey result = survey_below(rows, threshold, scramble(seed), workers);
  // Ties, dropped rows and very unequal weights all leave fewer distinct rows than intended.
  for (int round = 0; !result.drew_every_row() && 4 * result.draws.size() < wanted; ++round) {
    threshold *= real(wanted) / real(result.draws.size() + 1);
    if (round == 2 || threshold * total > real(rows.size()) * 1e3) threshold = kInfinity;
    result = survey_below(rows, threshold, scramble(seed), workers);
  }

  for (Draw& draw : result.draws) draw.key = unit_interval(draw.hash) * draw.copies / draw.weight;
  std::stable_sort(result.draws.begin(), result.draws.end(),
                   [](const Draw& a, const Draw& b) { return a.key < b.key; });
  if (result.draws.size() > 2 * wanted) {
    result.threshold = std::min(result.threshold, result.draws[wanted].key);
    result.draws.resize(wanted);
  }
  result.points = Matrix(result.draws.size(), rows.points.cols());
  for (std::size_t i = 0; i < result.draws.size(); ++i)
    rows.points.read(result.draws[i].row, result.points[i]);
  return result;
}

}  // namespace midline
