// Included inside the namespace of each instruction set that has AVX.
#pragma once

/// a * b + c, rounded once. Left to itself, GCC fuses some sums of products and not others, by the
/// shape of the loop and the level of optimisation.
inline __m256d fused(double a, __m256d b, __m256d c) {
  return _mm256_fmadd_pd(_mm256_set1_pd(a), b, c);
}
inline __m128d fused(double a, __m128d b, __m128d c) { return _mm_fmadd_pd(_mm_set1_pd(a), b, c); }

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
