#include "geometry/simd/kernels.hpp"

namespace midline {

std::vector<const Kernels*> supported_kernels() {
  std::vector<const Kernels*> supported = {&portable_kernels()};
#ifdef MIDLINE_HAS_AVX
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    supported.push_back(&avx2_kernels());
  if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
    supported.push_back(&avx512_kernels());
#endif
  return supported;
}

const Kernels& kernels() {
  static const Kernels& quickest = *supported_kernels().back();
  return quickest;
}

}  // namespace midline
