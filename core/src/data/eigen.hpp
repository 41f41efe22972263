#pragma once

#include <vector>

#include "midline/matrix.hpp"

namespace midline {

/// Eigenvalues from the largest down, and a unit eigenvector in the matching row.
struct Eigen {
  std::vector<double> values;
  Matrix vectors;
};

/// Jacobi's method, for a small symmetric matrix.
Eigen symmetric_eigen(Matrix matrix);

Matrix transposed(const Matrix& matrix);
/// left * right
Matrix product(const Matrix& left, const Matrix& right);
/// left' * right
Matrix cross_product(const Matrix& left, const Matrix& right);

}  // namespace midline
