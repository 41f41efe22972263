// Included inside each instruction set's namespace. Each of these builds on those before it.
#pragma once

// clang-format off
#include "geometry/simd/lanes.hpp"
#include "geometry/simd/linear_kernels.hpp"
#include "geometry/simd/root_kernel.hpp"
#include "geometry/simd/screen_kernel.hpp"
#include "geometry/simd/projection_kernel.hpp"
// clang-format on

constexpr Kernels kernels_named(const char* name) {
  return {name, project, arc_lengths, accumulate, squared_distances, multiply};
}
