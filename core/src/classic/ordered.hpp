#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "geometry/simd/kernels.hpp"
#include "midline/classic.hpp"
#include "support/workers.hpp"

namespace midline::classic {

/// The rows, less a centre, stored in their order along the curve. That order changes little from
/// one iteration to the next, so every pass and every sort reads memory nearly in sequence.
struct Ordered {
  /// Counts the rows that were left out for a NaN, too.
  std::size_t total_rows = 0;
  std::vector<double> centre;
  /// The caller's number for each row.
  std::vector<std::size_t> row;
  Matrix x;
  Matrix feet;
  /// Where each foot lies, in the sense of Model::places.
  std::vector<double> place;
  std::vector<double> lambda;
  std::vector<double> dist_ind;
  double dist = 0;

  [[nodiscard]] std::size_t size() const { return row.size(); }

  /// Sorts `row` and `x` by `keys`, and ties by `row`. Leaves the sorted keys in `place`.
  void sort_by(std::span<const double> keys, const Workers& workers);
  /// Sorts the rows along `curve`, and sets all but their lambda.
  void project(const Model& curve, const Workers& workers);
  /// Sets lambda by the chords from foot to foot.
  void measure_chords();

  /// These are in the caller's order and units.
  [[nodiscard]] std::vector<double> unsorted(std::span<const double> values) const;
  [[nodiscard]] Projection projection(const Workers& workers) const;

 private:
  void sort_band(std::size_t begin, std::size_t end, std::span<const double> keys);

  // Kept between iterations, since fresh memory costs as much as the work done in it.
  std::vector<Foot> found_;
  std::vector<double> keys_;
  std::vector<std::size_t> from_;
  std::vector<std::size_t> spare_row_;
  Matrix spare_x_;
};

/// The rows of `x` that have no NaN, less `centre`.
Ordered complete_rows(MatrixView x, std::vector<double> centre, const Workers& workers);
/// The rows of `x` less their mean. Refuses a missing value.
Ordered centred_rows(MatrixView x, const Workers& workers);

/// Adds `factor * offset` to every row.
Matrix shifted(Matrix rows, double factor, std::span<const double> offset);

/// Runs `task(begin, end)` on parts of a range of rows.
template <typename Task>
void for_parts(std::size_t rows, std::size_t cols, const Workers& workers, const Task& task) {
  const Chunks chunks(rows, cols);
  workers.run(chunks.count(), [&](std::size_t k) { task(chunks.begin(k), chunks.end(k)); });
}

}  // namespace midline::classic
