// Included inside each instruction set's namespace. See Kernels for what these do.
#pragma once

inline void arc_lengths(const Path& path, const Foot* feet, std::size_t count, double* out) {
  for (std::size_t first = 0; first < count; first += kLanes) {
    const auto place = [&](std::size_t k) { return feet[std::min(first + k, count - 1)].place; };
    std::array<const double*, kLanes> quartics;
    for (std::size_t k = 0; k < kLanes; ++k)
      quartics[k] = path.squared_speed(place(k).piece).data();
    Lanes q[5];
#pragma GCC unroll 5
    for (std::size_t m = 0; m < 5; ++m)
      q[m] = gathered([&](std::size_t k) { return quartics[k][m]; });
    const Lanes half = (gathered([&](std::size_t k) { return place(k).tau; }) + 1) / 2;
    Lanes total{};
#pragma GCC unroll 5
    for (std::size_t k = 0; k < kGaussNodes.size(); ++k) {
      const Lanes t = half * (kGaussNodes[k] + 1) - 1;
      total += kGaussWeights[k] *
               square_root(magnitude(q[0] + t * (q[1] + t * (q[2] + t * (q[3] + t * q[4])))));
    }
    total *= half;
    for (std::size_t k = 0; k < std::min(kLanes, count - first); ++k)
      out[first + k] = path.position(place(k), total[k]);
  }
}

inline void accumulate(const Foot* feet, const double* residuals, const double* weights,
                       std::size_t count, std::size_t dimensions, double* powers, double* moments) {
  constexpr std::size_t kParts = 4 / kPowers;
  for (std::size_t i = 0; i < count; ++i, residuals += dimensions) {
    const double w = weights[i];
    if (w == 0) continue;
    const auto [piece, tau] = feet[i].place;
    const double tau2 = tau * tau;
    const std::array<double, 4> basis = {w, w * tau, w * tau2, w * tau * tau2};
    for (std::size_t part = 0; part < kParts; ++part) {
      Powers terms{};
      for (std::size_t k = 0; k < kPowers; ++k) terms[k] = basis[part * kPowers + k];
      double* out = powers + piece * 8 + part * kPowers;
      store(out, load<Powers>(out) + terms);
      store(out + 4, load<Powers>(out + 4) + terms * (tau2 * tau2));
      out = moments + piece * dimensions * 4 + part * kPowers;
      for (std::size_t j = 0; j < dimensions; ++j, out += 4)
        store(out, load<Powers>(out) + terms * residuals[j]);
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
    const auto here = i - kLanes + static_cast<std::size_t>(__builtin_ctz(hits | (1U << kLanes)));
    index = hits != 0 ? here : index;
  }
  return index;
}

/// One product, cut into tiles that stay in registers along the inner index. Every tile rounds
/// alike, so equal rows give equal results.
struct Product {
  const double* left;
  std::size_t row_stride;
  std::size_t inner_stride;
  const double* right;
  std::size_t inner;
  std::size_t cols;
  double* out;

  /// `kRows` by `kWidth` vectors, from row i and column j, with `kStep` values in each.
  template <typename Vector, std::size_t kRows, std::size_t kWidth,
            std::size_t kStep = sizeof(Vector) / kBytes>
  void tile(std::size_t i, std::size_t j) const {
    Vector total[kRows][kWidth] = {};  // std::array drops the alignment
    for (std::size_t k = 0; k < inner; ++k) {
#pragma GCC unroll 4
      for (std::size_t r = 0; r < kRows; ++r) {
        const double factor = left[(i + r) * row_stride + k * inner_stride];
#pragma GCC unroll 4
        for (std::size_t v = 0; v < kWidth; ++v)
          total[r][v] =
              fused(factor, load<Vector, kStep>(right + k * cols + j + v * kStep), total[r][v]);
      }
    }
#pragma GCC unroll 4
    for (std::size_t r = 0; r < kRows; ++r) {
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kWidth; ++v) {
        double* const to = out + (i + r) * cols + j + v * kStep;
        const Vector added = load<Vector, kStep>(to) + total[r][v];
        std::memcpy(to, &added, kStep * kBytes);
      }
    }
  }

  template <std::size_t kRows, std::size_t kWidth>
  void strip(std::size_t i) const {
    using Pair [[gnu::vector_size(16)]] = double;
    std::size_t j = 0;
    for (; j + kWidth * kLanes <= cols; j += kWidth * kLanes) tile<Lanes, kRows, kWidth>(i, j);
    for (; j + kLanes <= cols; j += kLanes) tile<Lanes, kRows, 1>(i, j);
    for (; j + 2 <= cols; j += 2) tile<Pair, kRows, 1>(i, j);
    if (j < cols) tile<Pair, kRows, 1, 1>(i, j);
  }
};

inline void multiply(const double* left, std::size_t row_stride, std::size_t inner_stride,
                     const double* right, std::size_t rows, std::size_t inner, std::size_t cols,
                     double* out) {
  constexpr std::size_t kDepth = 64;  // rows of `right` that stay in the first-level cache
  for (std::size_t k = 0; k < inner; k += kDepth) {
    const Product part{left + k * inner_stride,     row_stride, inner_stride, right + k * cols,
                       std::min(inner - k, kDepth), cols,       out};
    std::size_t i = 0;
    for (; i + 4 <= rows; i += 4) part.strip<4, 2>(i);
    for (; i < rows; ++i) part.strip<1, 4>(i);
  }
}
