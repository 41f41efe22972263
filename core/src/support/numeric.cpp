#include "support/numeric.hpp"

#include <numbers>

namespace midline {

double circular_mean(std::span<const double> values, double period) {
  const double per_unit = 2 * std::numbers::pi / period;
  double sine = 0;
  double cosine = 0;
  for (const double value : values) {
    sine += std::sin(value * per_unit);
    cosine += std::cos(value * per_unit);
  }
  return std::atan2(sine, cosine) / per_unit;
}

// Quickselect with a partition that has no branch to mispredict, which std::nth_element lacks.
double quantile(std::span<double> values, double share) {
  double* const wanted = &values[cell(share * real(values.size()), values.size())];
  double* first = values.data();
  double* last = first + values.size();
  for (int round = 0; round < 40 && last - first > 3; ++round) {
    const double a = *first;
    const double b = first[(last - first) / 2];
    const double pivot = std::max(std::min(a, b), std::min(std::max(a, b), last[-1]));
    double* split = first;
    for (double* at = first; at < last; ++at) {
      const double value = *at;
      *at = *split;
      *split = value;
      split += value < pivot ? 1 : 0;
    }
    if (split == first) break;  // ties
    (wanted < split ? last : first) = split;
  }
  std::nth_element(first, wanted, last);
  return *wanted;
}

// Positions along a curve are spread fairly evenly, so a counting pass leaves buckets of a row or
// two. That is several times quicker than a comparison sort, and no slower in the worst case.
std::vector<std::size_t> sorted_order(std::span<const double> keys) {
  const std::size_t n = keys.size();
  std::vector<std::size_t> order(n);
  if (n == 0) return order;
  const auto [low, high] = std::minmax_element(keys.begin(), keys.end());
  const double per_unit = real(n) / (*high - *low);
  const auto bucket = [&, low = *low](double key) { return cell((key - low) * per_unit, n); };

  std::vector<std::size_t> next(n + 1);
  for (const double key : keys) ++next[bucket(key) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (std::size_t i = 0; i < n; ++i) order[next[bucket(keys[i])]++] = i;

  const auto before = [&](std::size_t a, std::size_t b) {
    return keys[a] < keys[b] || (keys[a] == keys[b] && a < b);
  };
  constexpr std::size_t kShort = 16;
  for (std::size_t b = 0, first = 0; b < n; first = next[b++]) {
    if (next[b] - first > kShort) std::sort(order.data() + first, order.data() + next[b], before);
  }
  for (std::size_t i = 1; i < n; ++i) {
    const std::size_t moving = order[i];
    std::size_t to = i;
    for (; to > 0 && keys[moving] < keys[order[to - 1]]; --to) order[to] = order[to - 1];
    order[to] = moving;
  }
  return order;
}

}  // namespace midline
