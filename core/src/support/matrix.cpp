#include "midline/matrix.hpp"

#include <algorithm>
#include <cstdlib>

#include "support/memory.hpp"

namespace midline {
namespace {

template <typename Value>
void gather(const Value* from, std::ptrdiff_t rows, std::ptrdiff_t cols, std::ptrdiff_t row_stride,
            std::ptrdiff_t col_stride, double* out) {
  if (col_stride == 1 && row_stride == cols) {
    std::copy_n(from, rows * cols, out);
  } else if (std::abs(row_stride) < std::abs(col_stride)) {
    for (std::ptrdiff_t j = 0; j < cols; ++j) {
      for (std::ptrdiff_t i = 0; i < rows; ++i)
        out[i * cols + j] = from[i * row_stride + j * col_stride];
    }
  } else {
    for (std::ptrdiff_t i = 0; i < rows; ++i) {
      for (std::ptrdiff_t j = 0; j < cols; ++j)
        out[i * cols + j] = from[i * row_stride + j * col_stride];
    }
  }
}

}  // namespace

Matrix::Matrix(std::size_t rows, std::size_t cols)
    : rows_(rows), cols_(cols), values_(filled(rows * cols)) {}

Matrix::Matrix(const Matrix& other)
    : rows_(other.rows_), cols_(other.cols_), values_(with_room_for(other.values_.size())) {
  values_.assign(other.values_.begin(), other.values_.end());
}

void MatrixView::read(std::size_t first, std::span<double> out) const {
  if (out.empty()) return;
  const auto rows = static_cast<std::ptrdiff_t>(out.size() / cols_);
  const auto cols = static_cast<std::ptrdiff_t>(cols_);
  if (doubles_ != nullptr) {
    gather(doubles_ + offset(first, 0), rows, cols, row_stride_, col_stride_, out.data());
  } else {
    gather(floats_ + offset(first, 0), rows, cols, row_stride_, col_stride_, out.data());
  }
}

Matrix MatrixView::copy() const {
  Matrix result(rows_, cols_);
  read(0, result.values());
  return result;
}

}  // namespace midline
