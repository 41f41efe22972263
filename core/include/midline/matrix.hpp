#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace midline {

/// A row-major matrix that owns its values.
class Matrix {
 public:
  Matrix() = default;
  /// Of zeros.
  Matrix(std::size_t rows, std::size_t cols);
  Matrix(const Matrix& other);
  Matrix(Matrix&&) noexcept = default;
  Matrix& operator=(const Matrix&) = default;
  Matrix& operator=(Matrix&&) noexcept = default;
  ~Matrix() = default;
  /// Takes `values` row after row.
  Matrix(std::size_t cols, std::vector<double> values)
      : rows_(cols == 0 ? 0 : values.size() / cols), cols_(cols), values_(std::move(values)) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t cols() const { return cols_; }
  [[nodiscard]] std::span<double> values() { return values_; }
  [[nodiscard]] std::span<const double> values() const { return values_; }

  std::span<double> operator[](std::size_t row) { return {values_.data() + row * cols_, cols_}; }
  std::span<const double> operator[](std::size_t row) const {
    return {values_.data() + row * cols_, cols_};
  }

  /// Adds a last row, which must not be a row of this matrix.
  void append(std::span<const double> row) {
    cols_ = row.size();
    values_.insert(values_.end(), row.begin(), row.end());
    ++rows_;
  }

 private:
  std::size_t rows_ = 0;
  std::size_t cols_ = 0;
  std::vector<double> values_;
};

/// The caller's float or double matrix, read in place. Strides count elements, not bytes.
class MatrixView {
 public:
  MatrixView() = default;
  MatrixView(const double* data, std::size_t rows, std::size_t cols, std::ptrdiff_t row_stride,
             std::ptrdiff_t col_stride)
      : doubles_(data),
        rows_(rows),
        cols_(cols),
        row_stride_(row_stride),
        col_stride_(col_stride) {}
  MatrixView(const float* data, std::size_t rows, std::size_t cols, std::ptrdiff_t row_stride,
             std::ptrdiff_t col_stride)
      : floats_(data), rows_(rows), cols_(cols), row_stride_(row_stride), col_stride_(col_stride) {}
  MatrixView(const Matrix& matrix)  // NOLINT(google-explicit-constructor): as string to string_view
      : MatrixView(matrix.values().data(), matrix.rows(), matrix.cols(),
                   static_cast<std::ptrdiff_t>(matrix.cols()), 1) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t cols() const { return cols_; }

  double operator()(std::size_t row, std::size_t col) const {
    const std::ptrdiff_t at = offset(row, col);
    return doubles_ != nullptr ? doubles_[at] : static_cast<double>(floats_[at]);
  }

  /// Copies rows from `first` on into `out`, row after row, until it is full.
  void read(std::size_t first, std::span<double> out) const;

  [[nodiscard]] Matrix copy() const;

 private:
  [[nodiscard]] std::ptrdiff_t offset(std::size_t row, std::size_t col) const {
    return static_cast<std::ptrdiff_t>(row) * row_stride_ +
           static_cast<std::ptrdiff_t>(col) * col_stride_;
  }

  const double* doubles_ = nullptr;
  const float* floats_ = nullptr;
  std::size_t rows_ = 0;
  std::size_t cols_ = 0;
  std::ptrdiff_t row_stride_ = 0;
  std::ptrdiff_t col_stride_ = 0;
};

}  // namespace midline
