// Included inside the namespace of each instruction set that has AVX.
#pragma once

using Powers [[gnu::vector_size(32)]] = double;

/// Lane k of `out[m]` gets `from[4 * k + m]`.
inline void load_transposed(const double* from, Powers* out) {
  for (std::size_t m = 0; m < 4; m += 2) {
    const __m256d even = _mm256_loadu2_m128d(from + 8 + m, from + m);
    const __m256d odd = _mm256_loadu2_m128d(from + 12 + m, from + 4 + m);
    out[m] = _mm256_unpacklo_pd(even, odd);
    out[m + 1] = _mm256_unpackhi_pd(even, odd);
  }
}
