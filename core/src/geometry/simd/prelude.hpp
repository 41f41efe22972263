// What the kernels use. It comes before any instruction set is switched on, so that these headers'
// inline functions stay fit for every processor.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

#include "geometry/sextic.hpp"
#include "geometry/simd/kernels.hpp"
#include "support/numeric.hpp"
