// Four lanes, with fused multiply-add. The instruction set is switched on here and not by a
// compiler flag, so that the headers' inline functions stay fit for every processor.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <optional>
#include <span>

#include "geometry/sextic.hpp"
#include "geometry/simd/kernels.hpp"
#include "support/numeric.hpp"

#ifdef MIDLINE_HAS_AVX2

#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,fma")
#endif

namespace midline::avx2 {

using Lanes [[gnu::vector_size(32)]] = double;
using Mask = decltype(Lanes{} < Lanes{});

/// Where `a` is NaN, these give `b`.
inline Lanes lesser(Lanes a, Lanes b) { return _mm256_min_pd(a, b); }
inline Lanes greater(Lanes a, Lanes b) { return _mm256_max_pd(a, b); }
/// Lane k of `out[m]` gets `from[4 * k + m]`.
inline void load_transposed(const double* from, Lanes* out) {
  for (std::size_t m = 0; m < 4; m += 2) {
    const __m256d even = _mm256_loadu2_m128d(from + 8 + m, from + m);
    const __m256d odd = _mm256_loadu2_m128d(from + 12 + m, from + 4 + m);
    out[m] = _mm256_unpacklo_pd(even, odd);
    out[m + 1] = _mm256_unpackhi_pd(even, odd);
  }
}
inline unsigned bits(Mask mask) {
  return static_cast<unsigned>(_mm256_movemask_pd(__builtin_bit_cast(__m256d, mask)));
}

#include "geometry/simd/lanes.hpp"
// Each builds on those before it.
#include "geometry/simd/linear_kernels.hpp"
#include "geometry/simd/screen_kernel.hpp"

#include "geometry/simd/projection_kernel.hpp"

}  // namespace midline::avx2

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

namespace midline {

const Kernels& avx2_kernels() {
  static constexpr Kernels kKernels = {"avx2", avx2::project, avx2::accumulate,
                                       avx2::squared_distances, avx2::multiply};
  return kKernels;
}

}  // namespace midline

#endif
