#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "midline/fit.hpp"

namespace midline {

/// A question about the rows, or one chunk's answer. It means something only to the same build of
/// this library, and holds raw bits, so it must be passed on unchanged.
using Message = std::vector<double>;

/// Rows that lie in chunks elsewhere: on disk, or on other machines.
struct ChunkedRows {
  std::size_t rows = 0;
  std::size_t cols = 0;
  /// Calls `answer` with the question on every chunk, and returns the answers in the order of the
  /// chunks. Runs of neighbouring answers may be joined by `combine` on the way. Each call is one
  /// read of the rows. It is made on the calling thread; throw from it to cancel.
  std::function<std::vector<Message>(const Message& question)> ask;
  /// Set this to false when no chunk has weights, which saves one read.
  bool weighted = true;
};

/// One chunk's part in a fit. It depends on its arguments alone, so it may be repeated after a
/// failure. `weights` is empty when all are 1, and `first_row` is the number of rows in the chunks
/// before this one. The chunk may be empty. Throws InputError, with the row counted among all rows.
Message answer(std::span<const double> question, MatrixView chunk, std::span<const double> weights,
               std::size_t first_row, int threads = 1);

/// The answer that neighbouring chunks would have given as one. There must be at least one.
Message combine(std::span<const double> question, const std::vector<Message>& answers);

/// As `fit` on rows in memory, except that `options.weights` must be empty (each chunk has its
/// own), that there can be no times, and that empty too is the result's `rows`: project each chunk
/// on the curve to get them. The finding `outliers` is judged on a sample, and lists no rows.
Fit fit(const ChunkedRows& rows, const FitOptions& options = {}, const Observer& observer = {});

}  // namespace midline
