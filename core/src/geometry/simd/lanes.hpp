// Included inside each instruction set's namespace, after the few things that differ between them.
#pragma once

inline constexpr std::size_t kLanes = sizeof(Lanes) / sizeof(double);

/// `Powers` holds up to four values, such as a column's coefficients on one piece.
inline constexpr std::size_t kPowers = sizeof(Powers) / sizeof(double);

inline constexpr std::size_t kBytes = sizeof(double);

/// Lanes past the first `kCount` are zero.
template <typename Vector = Lanes, std::size_t kCount = sizeof(Vector) / kBytes>
Vector load(const double* from) {
  Vector lanes{};
  std::memcpy(&lanes, from, kCount * kBytes);
  return lanes;
}

template <typename Vector>
void store(double* to, Vector lanes) {
  std::memcpy(to, &lanes, sizeof lanes);
}

template <typename Value, std::size_t... kEach>
[[gnu::always_inline]] inline Lanes gathered(const Value& value, std::index_sequence<kEach...>) {
  return Lanes{value(kEach)...};
}

/// Lane k gets `value(k)`.
template <typename Value>
[[gnu::always_inline]] inline Lanes gathered(const Value& value) {
  return gathered(value, std::make_index_sequence<kLanes>());
}

inline Lanes splat(double x) { return x - Lanes{}; }

inline Lanes magnitude(Lanes x) { return greater(x, -x); }
inline Lanes clamped(Lanes x, double low, double high) {
  return lesser(greater(x, splat(low)), splat(high));
}

inline double total_of(Lanes x) {
  double result = x[0];
  for (std::size_t k = 1; k < kLanes; ++k) result += x[k];
  return result;
}

inline double least(Lanes x) {
  double result = x[0];
  for (std::size_t k = 1; k < kLanes; ++k) result = x[k] < result ? x[k] : result;
  return result;
}
