#pragma once

#include "midline/bootstrap.hpp"
#include "midline/chunked.hpp"
#include "midline/classic.hpp"
#include "midline/curve.hpp"
#include "midline/diagnose.hpp"
#include "midline/error.hpp"
#include "midline/finding.hpp"
#include "midline/fit.hpp"
#include "midline/limits.hpp"
#include "midline/matrix.hpp"
#include "midline/observer.hpp"
