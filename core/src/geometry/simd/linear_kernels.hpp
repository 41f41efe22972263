// Included inside each instruction set's namespace. See Kernels for what these do.
#pragma once

inline void accumulate(const Foot* feet, const double* residuals, const double* weights,
                       std::size_t count, std::size_t dimensions, double* powers, double* moments) {
  constexpr std::size_t kParts = 4 / kLanes;
  for (std::size_t i = 0; i < count; ++i, residuals += dimensions) {
    const double w = weights[i];
    if (w == 0) continue;
    const auto [piece, tau] = feet[i].place;
    const double tau2 = tau * tau;
    const std::array<double, 4> basis = {w, w * tau, w * tau2, w * tau * tau2};
    for (std::size_t part = 0; part < kParts; ++part) {
      Lanes terms;
      for (std::size_t k = 0; k < kLanes; ++k) terms[k] = basis[part * kLanes + k];
      double* out = powers + piece * 8 + part * kLanes;
      store(out, load(out) + terms);
      store(out + 4, load(out + 4) + terms * (tau2 * tau2));
      out = moments + piece * dimensions * 4 + part * kLanes;
      for (std::size_t j = 0; j < dimensions; ++j, out += 4)
        store(out, load(out) + terms * residuals[j]);
    }
  }
}

inline std::size_t squared_distances(const double* x, const double* columns, std::size_t padded,
                                     std::size_t dimensions, double* out) {
  Lanes nearest = splat(kInfinity);
  for (std::size_t i = 0; i < padded; i += 2 * kLanes) {
    Lanes first{};
    Lanes second{};
    for (std::size_t j = 0; j < dimensions; ++j) {
      const Lanes a = load(columns + j * padded + i) - x[j];
      const Lanes b = load(columns + j * padded + i + kLanes) - x[j];
      first += a * a;
      second += b * b;
    }
    store(out + i, first);
    store(out + i + kLanes, second);
    nearest = lesser(lesser(first, second), nearest);
  }
  // Backwards and without a branch, since where the nearest lies cannot be predicted.
  const double smallest = least(nearest);
  std::size_t index = 0;
  for (std::size_t i = padded; i > 0; i -= kLanes) {
    const unsigned hits = bits(load(out + i - kLanes) == smallest);
    const auto here = i - kLanes + static_cast<std::size_t>(__builtin_ctz(hits | 16U));
    index = hits != 0 ? here : index;
  }
  return index;
}

/// `kWidth` vectors of one row of the product, which stay in registers along the inner index.
template <std::size_t kWidth>
void multiply_strip(const double* left, std::size_t inner_stride, const double* right,
                    std::size_t inner, std::size_t cols, double* out) {
  Lanes total[kWidth] = {};  // std::array drops the alignment
  for (std::size_t k = 0; k < inner; ++k) {
#pragma GCC unroll 8
    for (std::size_t v = 0; v < kWidth; ++v)
      total[v] += left[k * inner_stride] * load(right + k * cols + v * kLanes);
  }
  for (std::size_t v = 0; v < kWidth; ++v)
    store(out + v * kLanes, load(out + v * kLanes) + total[v]);
}

inline void multiply(const double* left, std::size_t row_stride, std::size_t inner_stride,
                     const double* right, std::size_t rows, std::size_t inner, std::size_t cols,
                     double* out) {
  constexpr std::size_t kDepth = 64;  // rows of `right` that stay in the first-level cache
  for (std::size_t k = 0; k < inner; k += kDepth) {
    const std::size_t depth = inner - k < kDepth ? inner - k : kDepth;
    const double* b = right + k * cols;
    for (std::size_t i = 0; i < rows; ++i) {
      const double* a = left + i * row_stride + k * inner_stride;
      double* c = out + i * cols;
      std::size_t j = 0;
      for (; j + 8 * kLanes <= cols; j += 8 * kLanes)
        multiply_strip<8>(a, inner_stride, b + j, depth, cols, c + j);
      for (; j + kLanes <= cols; j += kLanes)
        multiply_strip<1>(a, inner_stride, b + j, depth, cols, c + j);
      for (; j < cols; ++j) {
        double total = 0;
        for (std::size_t m = 0; m < depth; ++m) total += a[m * inner_stride] * b[m * cols + j];
        c[j] += total;
      }
    }
  }
}
