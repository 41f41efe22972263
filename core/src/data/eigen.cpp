#include "data/eigen.hpp"

#include <cmath>

#include "geometry/simd/kernels.hpp"
#include "support/numeric.hpp"

namespace midline {
namespace {

void rotate(double& a, double& b, double cosine, double sine) {
  const double first = cosine * a - sine * b;
  b = sine * a + cosine * b;
  a = first;
}

}  // namespace

Eigen symmetric_eigen(Matrix matrix) {
  const std::size_t n = matrix.rows();
  Matrix vectors(n, n);
  for (std::size_t i = 0; i < n; ++i) vectors[i][i] = 1;

  bool rotated = true;
  for (int sweep = 0; sweep < 30 && rotated; ++sweep) {
    rotated = false;
    for (std::size_t p = 0; p < n; ++p) {
      for (std::size_t q = p + 1; q < n; ++q) {
        const double off = matrix[p][q];
        if (std::abs(off) <= 1e-15 * (std::abs(matrix[p][p]) + std::abs(matrix[q][q]))) continue;
        rotated = true;
        const double theta = (matrix[q][q] - matrix[p][p]) / (2 * off);
        const double tangent =
            std::copysign(1.0, theta) / (std::abs(theta) + std::sqrt(theta * theta + 1));
        const double cosine = 1 / std::sqrt(tangent * tangent + 1);
        const double sine = tangent * cosine;
        for (std::size_t k = 0; k < n; ++k) rotate(matrix[p][k], matrix[q][k], cosine, sine);
        for (std::size_t k = 0; k < n; ++k) rotate(matrix[k][p], matrix[k][q], cosine, sine);
        for (std::size_t k = 0; k < n; ++k) rotate(vectors[p][k], vectors[q][k], cosine, sine);
      }
    }
  }

  std::vector<double> negated(n);
  for (std::size_t i = 0; i < n; ++i) negated[i] = -matrix[i][i];
  const auto order = sorted_order(negated);
  Eigen result{select(negated, order), select_rows(vectors, order)};
  scale_by(result.values, -1);
  return result;
}

Matrix transposed(const Matrix& matrix) {
  Matrix result(matrix.cols(), matrix.rows());
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    for (std::size_t j = 0; j < matrix.cols(); ++j) result[j][i] = matrix[i][j];
  }
  return result;
}

Matrix product(const Matrix& left, const Matrix& right) {
  Matrix result(left.rows(), right.cols());
  kernels().multiply(left.values().data(), left.cols(), 1, right.values().data(), left.rows(),
                     left.cols(), right.cols(), result.values().data());
  return result;
}

Matrix cross_product(const Matrix& left, const Matrix& right) {
  Matrix result(left.cols(), right.cols());
  kernels().multiply(left.values().data(), 1, left.cols(), right.values().data(), left.cols(),
                     left.rows(), right.cols(), result.values().data());
  return result;
}

}  // namespace midline
