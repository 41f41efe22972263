#include "data/passes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "midline/limits.hpp"
#include "support/numeric.hpp"
#include "support/require.hpp"
#include "support/text.hpp"

namespace midline {

void check_times(std::span<const double> time, std::span<const std::int32_t> passes,
                 std::size_t rows) {
  require(passes.empty() || !time.empty(), "passes",
          "only says which times to compare, so it needs time. If the rows are in order, their "
          "numbers will do.");
  for (const auto& [size, name] : {std::pair{time.size(), "time"}, {passes.size(), "passes"}}) {
    require(size == 0 || size == rows, name,
            "has " + counted(size, "value") + " for " + counted(rows, "row") + ".");
  }
  for (std::size_t i = 0; i < time.size(); ++i) {
    if (std::isinf(time[i]))
      throw InputError("its time is infinite. Correct it, or mark it as missing.", i);
    if (!passes.empty() && std::cmp_greater_equal(passes[i], rows))
      throw InputError("its pass is not below the number of rows. Number the passes from 0.", i);
  }
}

Passes::Passes(const Rows& rows, std::span<const double> time, std::span<const std::int32_t> labels,
               const Workers& workers)
    : time_(time) {
  const auto each_timed = [&](const auto& visit) {
    for (std::size_t i = 0; i < time.size(); ++i) {
      if (std::isnan(time[i]) || rows.weight(i) == 0 || (!labels.empty() && labels[i] < 0))
        continue;
      visit(i, labels.empty() ? 0 : static_cast<std::size_t>(labels[i]));
    }
  };
  const std::int32_t last = labels.empty() ? 0 : std::max(0, std::ranges::max(labels));
  lists_.resize(static_cast<std::size_t>(last) + 1);
  each_timed([&](std::size_t, std::size_t pass) { ++lists_[pass].count; });
  std::size_t total = 0;
  for (List& list : lists_) total += std::exchange(list, {total, 0}).count;
  order_.resize(total);
  each_timed([&](std::size_t row, std::size_t pass) {
    order_[lists_[pass].first + lists_[pass].count++] = static_cast<std::uint32_t>(row);
  });

  std::erase_if(lists_, [](const List& list) { return list.count < 2; });
  workers.run(lists_.size(), [&](std::size_t pass) {
    const auto list = std::span(order_).subspan(lists_[pass].first, lists_[pass].count);
    if (std::ranges::is_sorted(list, {}, [&](std::uint32_t row) { return time[row]; })) return;
    std::vector<double> own(list.size());
    for (std::size_t k = 0; k < own.size(); ++k) own[k] = time[list[k]];
    const std::vector<std::uint32_t> unsorted(list.begin(), list.end());
    std::ranges::transform(sorted_order(own), list.begin(),
                           [&](std::size_t k) { return unsorted[k]; });
  });
  std::erase_if(lists_, [&](const List& list) {
    return time[order_[list.first]] == time[order_[list.first + list.count - 1]];
  });
  for (const List& list : lists_) rows_ += list.count;
}

void read_row(const Rows& rows, const Frame& frame, std::size_t row, std::span<double> out) {
  bool whole = true;
  for (std::size_t j = 0; j < out.size(); ++j) {
    const double value = rows.points(row, j);
    const bool usable = std::abs(value) <= limits::kMagnitude;
    out[j] = usable ? (value - frame.centre[j]) / frame.scale[j] : kNaN;
    whole = whole && usable;
  }
  if (!whole && rows.missing != Missing::kPartial) std::ranges::fill(out, kNaN);
}

std::vector<std::uint32_t> evenly_among(RowList list, std::size_t count) {
  if (list.size() <= count) return {list.begin(), list.end()};
  std::vector<std::uint32_t> chosen(count);
  for (std::size_t k = 0; k < count; ++k) chosen[k] = list[k * (list.size() - 1) / (count - 1)];
  return chosen;
}

Matrix read_rows(const Rows& rows, const Frame& frame, RowList list) {
  Matrix points(list.size(), rows.points.cols());
  for (std::size_t k = 0; k < list.size(); ++k) read_row(rows, frame, list[k], points[k]);
  return points;
}

double squared_distance_where_known(Point a, Point b) {
  double total = 0;
  for (std::size_t j = 0; j < a.size(); ++j) {
    if (!std::isnan(a[j] - b[j])) total += square(a[j] - b[j]);
  }
  return total;
}

}  // namespace midline
