// Two lanes: SSE2 on x86-64, NEON on Arm, and whatever the compiler has elsewhere.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <optional>
#include <span>

#include "geometry/sextic.hpp"
#include "geometry/simd/kernels.hpp"
#include "support/numeric.hpp"

namespace midline {
namespace portable {

using Lanes [[gnu::vector_size(16)]] = double;
using Mask = decltype(Lanes{} < Lanes{});

/// Where `a` is NaN, these give `b`.
inline Lanes lesser(Lanes a, Lanes b) { return a < b ? a : b; }
inline Lanes greater(Lanes a, Lanes b) { return a > b ? a : b; }
/// Lane k of `out[m]` gets `from[4 * k + m]`.
inline void load_transposed(const double* from, Lanes* out) {
  for (std::size_t m = 0; m < 4; ++m) out[m] = Lanes{from[m], from[4 + m]};
}
inline unsigned bits(Mask mask) { return static_cast<unsigned>((mask[0] & 1) | (mask[1] & 2)); }

#include "geometry/simd/lanes.hpp"
// Each builds on those before it.
#include "geometry/simd/linear_kernels.hpp"
#include "geometry/simd/screen_kernel.hpp"

#include "geometry/simd/projection_kernel.hpp"

}  // namespace portable

const Kernels& portable_kernels() {
  static constexpr Kernels kKernels = {"portable", portable::project, portable::accumulate,
                                       portable::squared_distances, portable::multiply};
  return kKernels;
}

}  // namespace midline
