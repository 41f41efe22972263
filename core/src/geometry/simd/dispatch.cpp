#include "geometry/simd/kernels.hpp"

namespace midline {

std::vector<const Kernels*> supported_kernels() {
  std::vector<const Kernels*> supported = {&portable_kernels()};
#ifdef MIDLINE_HAS_AVX2
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    supported.push_back(&avx2_kernels());
#endif
  return supported;
}

const Kernels& kernels() {
  static const Kernels& quickest = *supported_kernels().back();
  return quickest;
}

}  // namespace midline
