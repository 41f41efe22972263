// Eight lanes. What has a lane for each power of tau keeps to four. See avx2.cpp.

#include "geometry/simd/prelude.hpp"

#ifdef MIDLINE_HAS_AVX

#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,avx512vl,fma,bmi"))), \
                             apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx512f,avx512dq,avx512vl,fma,bmi")
#endif

namespace midline::avx512 {

using Lanes [[gnu::vector_size(64)]] = double;
using Mask = decltype(Lanes{} < Lanes{});

// The forms without a mask draw a false warning from GCC 12.
inline constexpr __mmask8 kEveryLane = 0xFF;
inline Lanes lesser(Lanes a, Lanes b) { return _mm512_maskz_min_pd(kEveryLane, a, b); }
inline Lanes greater(Lanes a, Lanes b) { return _mm512_maskz_max_pd(kEveryLane, a, b); }
inline Lanes square_root(Lanes x) { return _mm512_maskz_sqrt_pd(kEveryLane, x); }
inline Lanes fused(double a, Lanes b, Lanes c) { return _mm512_fmadd_pd(_mm512_set1_pd(a), b, c); }
inline unsigned bits(Mask mask) { return _mm512_movepi64_mask(__builtin_bit_cast(__m512i, mask)); }

#include "geometry/simd/four_powers.hpp"
// It builds on what is above.
#include "geometry/simd/all_kernels.hpp"

}  // namespace midline::avx512

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

namespace midline {

const Kernels& avx512_kernels() {
  static constexpr Kernels kKernels = avx512::kernels_named("avx512");
  return kKernels;
}

}  // namespace midline

#endif
