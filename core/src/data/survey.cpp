#include "data/survey.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "support/random.hpp"

namespace midline {
namespace {

/// Merges the copies of a row, sorts by key, and keeps at most `most`.
void tidy(Survey& survey, std::size_t most) {
  std::vector<double> keys;
  for (const Draw& draw : survey.draws) keys.push_back(static_cast<double>(draw.hash));
  std::vector<Draw> distinct;
  for (const std::size_t i : sorted_order(keys)) {
    const Draw& draw = survey.draws[i];
    if (distinct.empty() || distinct.back().hash != draw.hash) {
      distinct.push_back(draw);
    } else {
      distinct.back().weight += draw.weight;
      distinct.back().copies += draw.copies;
    }
  }
  keys.clear();
  for (Draw& draw : distinct)
    keys.push_back(draw.key = unit_interval(draw.hash) * draw.copies / draw.weight);
  survey.draws.clear();
  for (const std::size_t i : sorted_order(keys)) {
    if (survey.draws.size() == most) survey.threshold = std::min(survey.threshold, keys[i]);
    if (survey.draws.size() == most || keys[i] > survey.threshold) break;
    survey.draws.push_back(distinct[i]);
  }
  survey.draws.shrink_to_fit();
}

Spread spread_about(double origin, double weight, double first, double second) {
  return {weight, origin + first / weight, std::max(0.0, second - first * (first / weight))};
}

/// The usual case, in which no value is missing and the columns can be summed side by side.
void add_whole_rows(Blocks& blocks, std::span<const double> weights, std::vector<Spread>& columns) {
  const std::size_t d = columns.size();
  const double weight = sum(weights);
  if (weight == 0) return;
  const Point origin = blocks.row(index_of_max(weights));
  std::vector<double> first(d);
  std::vector<double> second(d);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const Point row = blocks.row(i);
    const double own = weights[i];
    for (std::size_t j = 0; j < d; ++j) {
      const double offset = row[j] - origin[j];
      first[j] += own * offset;
      second[j] += own * offset * offset;
    }
  }
  for (std::size_t j = 0; j < d; ++j)
    columns[j].merge(spread_about(origin[j], weight, first[j], second[j]));
}

void add_spreads(Blocks& blocks, std::span<const double> weights, std::vector<Spread>& columns) {
  const std::size_t d = columns.size();
  if (d >= 4 && !blocks.has_missing()) {
    add_whole_rows(blocks, weights, columns);
    return;
  }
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
    if (weight > 0) columns[j].merge(spread_about(origin, weight, first, second));
  }
}

Survey survey_chunk(const Rows& rows, std::size_t begin, std::size_t end, const SurveyPlan& plan) {
  Survey result{std::vector<Spread>(rows.points.cols()), {}, {}, plan.threshold};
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
      const std::uint64_t hash = hash_row(x, plan.seed);
      if (unit_interval(hash) < plan.threshold * weights[i])
        result.draws.push_back({0, hash, blocks.first() + i, weights[i], 1});
    }
    add_spreads(blocks, weights, result.columns);
  }
  tidy(result, plan.most);
  result.points = Matrix(result.draws.size(), rows.points.cols());
  for (std::size_t i = 0; i < result.draws.size(); ++i)
    rows.points.read(result.draws[i].row, result.points[i]);
  return result;
}

}  // namespace

std::uint64_t hash_row(Point row, std::uint64_t seed) {
  std::uint64_t hash = 0;
  for (const double value : row) {
    seed += kGoldenStep;
    // Adding zero turns -0 into 0.
    if (!std::isnan(value)) hash += scramble(std::bit_cast<std::uint64_t>(value + 0.0) ^ seed);
  }
  return hash;
}

void Spread::merge(const Spread& other) {
  if (other.weight == 0) return;
  const double share = other.weight / (weight + other.weight);
  const double shift = other.mean - mean;
  squares += other.squares + shift * shift * weight * share;
  mean += shift * share;
  weight += other.weight;
}

Survey survey_once(const Rows& rows, const SurveyPlan& plan, const Workers& workers) {
  const Chunks chunks(rows.size(), rows.points.cols());
  std::vector<Survey> parts(chunks.count());
  workers.run(chunks.count(), [&](std::size_t chunk) {
    parts[chunk] = survey_chunk(rows, chunks.begin(chunk), chunks.end(chunk), plan);
  });
  return merged(parts, plan.most);
}

Survey merged(const std::vector<Survey>& parts, std::size_t most) {
  Survey whole{std::vector<Spread>(parts[0].columns.size()), {}, {}, kInfinity};
  std::vector<Point> values;
  for (const Survey& part : parts) {
    whole.threshold = std::min(whole.threshold, part.threshold);
    for (std::size_t j = 0; j < whole.columns.size(); ++j) whole.columns[j].merge(part.columns[j]);
    for (std::size_t i = 0; i < part.draws.size(); ++i) {
      whole.draws.emplace_back(part.draws[i]).slot = values.size();
      values.push_back(part.points[i]);
    }
  }
  tidy(whole, most);
  whole.points = Matrix(whole.draws.size(), whole.columns.size());
  for (std::size_t i = 0; i < whole.draws.size(); ++i)
    assign(whole.points[i], values[whole.draws[i].slot]);
  return whole;
}

Survey survey(const Surveyor& read, std::size_t rows, double total_weight, std::size_t wanted,
              std::uint64_t seed) {
  SurveyPlan plan{rows > wanted ? real(wanted) / total_weight : kInfinity, scramble(seed),
                  wanted + wanted / 4};
  Survey result = read(plan);
  // Ties, dropped rows and very unequal weights all leave fewer distinct rows than intended.
  for (int round = 0; plan.threshold < kInfinity && 4 * result.draws.size() < wanted; ++round) {
    plan.threshold *= real(wanted) / real(result.draws.size() + 1);
    if (round == 2 || plan.threshold * total_weight > real(rows)) plan.threshold = kInfinity;
    result = read(plan);
  }
  return result;
}

}  // namespace midline
