#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include "support/numeric.hpp"

namespace midline {

/// SplitMix64's output function: every bit of the input reaches every bit of the result.
inline std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
  return x ^ (x >> 31U);
}

inline constexpr std::uint64_t kGoldenStep = 0x9e3779b97f4a7c15ULL;

/// Maps random bits into the open interval (0, 1).
inline double unit_interval(std::uint64_t bits) {
  return (static_cast<double>(bits >> 12U) + 0.5) * 0x1p-52;
}

/// The same numbers under every compiler, which the std:: distributions do not give. Each task
/// takes a stream of its own, so that threads cannot change what it draws.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream)
      : state_(scramble(scramble(seed + kGoldenStep) + stream)) {}

  double uniform() { return unit_interval(scramble(state_ += kGoldenStep)); }
  std::size_t below(std::size_t count) { return cell(uniform() * real(count), count); }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  std::uint64_t state_;
};

}  // namespace midline
