// Two lanes: SSE2 on x86-64, NEON on Arm, and whatever the compiler has elsewhere.

#include "geometry/simd/prelude.hpp"

#ifdef __aarch64__
#include <arm_neon.h>
#endif

namespace midline {
namespace portable {

using Lanes [[gnu::vector_size(16)]] = double;
using Mask = decltype(Lanes{} < Lanes{});

/// Where `a` is NaN, these give `b`.
inline Lanes lesser(Lanes a, Lanes b) { return a < b ? a : b; }
inline Lanes greater(Lanes a, Lanes b) { return a > b ? a : b; }
inline Lanes square_root(Lanes x) { return Lanes{std::sqrt(x[0]), std::sqrt(x[1])}; }

/// See four_powers.hpp. SSE2 has no such instruction, so there every product is rounded.
#ifdef __aarch64__
inline Lanes fused(double a, Lanes b, Lanes c) { return vfmaq_n_f64(c, b, a); }
#else
inline Lanes fused(double a, Lanes b, Lanes c) { return a * b + c; }
#endif

using Powers = Lanes;
/// Lane k of `out[m]` gets `from[4 * k + m]`.
inline void load_transposed(const double* from, Lanes* out) {
  for (std::size_t m = 0; m < 4; ++m) out[m] = Lanes{from[m], from[4 + m]};
}
inline unsigned bits(Mask mask) { return static_cast<unsigned>((mask[0] & 1) | (mask[1] & 2)); }

#include "geometry/simd/all_kernels.hpp"

}  // namespace portable

const Kernels& portable_kernels() {
  static constexpr Kernels kKernels = portable::kernels_named("portable");
  return kKernels;
}

}  // namespace midline
