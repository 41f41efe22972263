// Included inside each instruction set's namespace, after the few things that differ between them.
#pragma once

inline constexpr std::size_t kLanes = sizeof(Lanes) / sizeof(double);

inline Lanes load(const double* from) {
  Lanes lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

inline void store(double* to, Lanes lanes) { std::memcpy(to, &lanes, sizeof lanes); }
inline Lanes splat(double x) { return x - Lanes{}; }

inline Lanes magnitude(Lanes x) { return greater(x, -x); }
inline Lanes clamped(Lanes x, double low, double high) {
  return lesser(greater(x, splat(low)), splat(high));
}

inline double least(Lanes x) {
  double result = x[0];
  for (std::size_t k = 1; k < kLanes; ++k) result = x[k] < result ? x[k] : result;
  return result;
}
