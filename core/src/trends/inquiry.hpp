#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "midline/trends.hpp"
#include "support/workers.hpp"
#include "trends/hypothesis.hpp"
#include "trends/reading.hpp"
#include "trends/test.hpp"

namespace midline {

/// What `trends` and `compare` share: the checked arguments, and for each feature a placing of
/// the rows that it had no part in making.
class Inquiry {
 public:
  Inquiry(const Sides& sides, const Features& features, const TrendOptions& options,
          const std::function<void()>& poll);

  /// As it was given, with a side for each lineage or group.
  [[nodiscard]] const Placing& placing() const { return placings_.front(); }
  /// The rows that are on any side.
  [[nodiscard]] std::span<const std::size_t> rows() const { return rows_; }
  /// How many features get results.
  [[nodiscard]] std::size_t count() const { return columns_.size(); }
  [[nodiscard]] const Workers& workers() const { return workers_; }

  /// The tests of one question: along the given placing, and then along that of each fold of
  /// the features. One of those is absent if its placing leaves nothing to ask.
  struct Tests {
    Test given;
    std::vector<std::optional<Test>> crossed;
  };
  [[nodiscard]] Tests tests(const Hypothesis& given,
                            const std::function<Hypothesis(const Placing&)>& ask) const;

  /// Reads the features, in these rows.
  void for_each_feature(std::span<const std::size_t> rows, const ColumnVisitor& visit) const;
  [[nodiscard]] bool is_crossed(std::size_t feature) const { return fold_[feature] != 0; }
  /// For a feature that is crossed.
  [[nodiscard]] Significance crossed_outcome(const Tests& tests, std::size_t feature, Column column,
                                             Room& room) const;

  /// With no evidence yet against any feature.
  [[nodiscard]] Evidence blank(std::size_t rows_used) const;

 private:
  void cross_fit(const Placing& whole, const Sides& sides);

  const Features& features_;
  const TrendOptions& options_;
  Workers workers_;
  std::vector<std::size_t> columns_;
  std::vector<std::size_t> rows_;
  std::vector<Placing> placings_;
  /// For each feature, the number of its placing.
  std::vector<std::uint8_t> fold_;
  bool ranks_only_ = true;
};

void record(Evidence& evidence, std::size_t feature, Significance outcome);

/// A constant feature cannot be a discovery, so it does not count against those that vary.
void control_false_discoveries(Evidence& evidence, const std::function<bool(std::size_t)>& varies);

}  // namespace midline
