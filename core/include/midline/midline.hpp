#pragma once

#include "midline/classic.hpp"
#include "midline/curve.hpp"
#include "midline/error.hpp"
#include "midline/fit.hpp"
#include "midline/limits.hpp"
#include "midline/matrix.hpp"
#include "midline/observer.hpp"
