// Four lanes, with fused multiply-add. The instruction set is switched on here and not by a
// compiler flag, so that the headers' inline functions stay fit for every processor.

#include "geometry/simd/prelude.hpp"

#ifdef MIDLINE_HAS_AVX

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
inline Lanes square_root(Lanes x) { return _mm256_sqrt_pd(x); }
inline unsigned bits(Mask mask) {
  return static_cast<unsigned>(_mm256_movemask_pd(__builtin_bit_cast(__m256d, mask)));
}

#include "geometry/simd/four_powers.hpp"
// It builds on what is above.
#include "geometry/simd/all_kernels.hpp"

}  // namespace midline::avx2

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

namespace midline {

const Kernels& avx2_kernels() {
  static constexpr Kernels kKernels = avx2::kernels_named("avx2");
  return kKernels;
}

}  // namespace midline

#endif
