#include "trends/strata.hpp"

#include <algorithm>
#include <cmath>

#include "data/eigen.hpp"
#include "support/numeric.hpp"

namespace midline {
namespace {

/// In all strata together.
constexpr double kDeckRows = 4'096;
constexpr double kExamples = 256;
constexpr double kLeastExamples = 16;

void entries_of(std::span<const Term> terms, double weight, const Matrix& mixtures,
                std::span<double> out) {
  std::ranges::fill(out, 0.0);
  for (const auto [column, value] : terms)
    add_scaled(out, weight * static_cast<double>(value), mixtures[column]);
}

void add_powers(Matrix& powers, Point entries) {
  for (std::size_t m = 0; m < entries.size(); ++m) {
    const double squared = square(entries[m]);
    powers[0][m] += squared;
    powers[1][m] += squared * entries[m];
    powers[2][m] += squared * squared;
  }
}

Stratum describe(const Contrasts& contrasts, const ModelRows& model,
                 std::span<const std::size_t> rows, double share) {
  const std::size_t count = contrasts.emphasised().cols();
  Stratum stratum{real(rows.size()), 0, Matrix(count, count)};
  stratum.window_powers = Matrix(3, contrasts.windows().cols());
  std::vector<double> entries(count);
  std::vector<double> in_windows(contrasts.windows().cols());
  std::vector<double> lengths;
  for (const std::size_t i : rows) {
    stratum.weight += model.weights[i];
    entries_of(model.terms[i], model.weights[i], contrasts.windows(), in_windows);
    add_powers(stratum.window_powers, in_windows);
    entries_of(model.terms[i], model.weights[i], contrasts.emphasised(), entries);
    for (std::size_t m = 0; m < count; ++m) add_scaled(stratum.gram[m], entries[m], entries);
    lengths.push_back(dot(entries, entries));
  }
  stratum.trace = sum(lengths);
  stratum.fourth = dot(lengths, lengths);
  stratum.gram_squares = dot(stratum.gram.values(), stratum.gram.values());

  // Systematic samples: a row is taken whenever the sum of the chances passes a whole number.
  const double in_deck = std::min(1.0, std::max(kDeckRows * share, 50.0) / stratum.rows);
  const double examples = std::max(kExamples * share, kLeastExamples);
  double deck_due = 0.5;
  double example_due = 0.5;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const double standing = stratum.trace > 0 ? lengths[at] / stratum.trace : 0;
    const double chance = std::min(1.0, examples * (1 / stratum.rows + standing) / 2);
    deck_due += in_deck;
    example_due += chance;
    if (std::max(deck_due, example_due) < 1) continue;
    entries_of(model.terms[rows[at]], model.weights[rows[at]], contrasts.emphasised(), entries);
    if (deck_due >= 1) stratum.deck.append(entries);
    if (example_due >= 1) {
      stratum.examples.append(entries);
      stratum.stands_for.push_back(1 / chance);
    }
    deck_due -= std::floor(deck_due);
    example_due -= std::floor(example_due);
  }
  stratum.examples = transposed(stratum.examples);
  return stratum;
}

}  // namespace

std::vector<Stratum> describe_strata(const Contrasts& contrasts, const ModelRows& model,
                                     std::span<const std::size_t> order) {
  std::vector<std::vector<std::size_t>> members(model.blocks.count);
  double tested = 0;
  for (const std::size_t i : order) {
    if (model.weights[i] == 0) continue;
    members[model.blocks.of[i]].push_back(i);
    tested += 1;
  }
  std::vector<Stratum> strata;
  strata.reserve(members.size());
  for (const std::vector<std::size_t>& rows : members)
    strata.push_back(describe(contrasts, model, rows, real(rows.size()) / tested));
  return strata;
}

}  // namespace midline
