#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "geometry/path.hpp"
#include "geometry/segment_index.hpp"

#if defined(__x86_64__) && !defined(_WIN32)  // MinGW cannot align the stack for AVX
#define MIDLINE_HAS_AVX
#endif

namespace midline {

/// A row's nearest point.
struct Foot {
  Place place;
  double squared_distance = 0;
};

/// Whether `found`, on a later piece, replaces `best`. It must be nearer by more than the rounding
/// of numbers of this `size`, so that a tie goes to the smaller position. But a foot on the joint
/// where the later piece begins always gives way, as that piece holds the same point.
inline bool improves(const Foot& found, const Foot& best, double size) {
  // Counted, not joined by && and ||, whose branches could not be predicted.
  const int on_joint =
      (best.place.tau == 1 ? 1 : 0) & (best.place.piece + 1 == found.place.piece ? 1 : 0);
  return (on_joint | (found.squared_distance < best.squared_distance - 1e-14 * size ? 1 : 0)) != 0;
}

/// A node of a SegmentIndex that may hold a row's nearest point.
struct Lead {
  std::uint32_t row;
  std::uint32_t node;
};

/// Working memory for `room` leads, which must exceed the number of pieces by two groups: two lists
/// of them, a bound for each child of one list, and the columns of `kMostScreened` rows.
struct Frontier {
  std::size_t room;
  Lead* leads;
  Lead* children;
  double* bounds;
  double* columns;
};

inline constexpr std::size_t kMostScreened = 16;

/// Point sets for `squared_distances` are stored by column, padded to a multiple of this.
inline constexpr std::size_t kPointBatch = 16;

/// The inner loops, compiled once for each instruction set. Matrices are row-major.
struct Kernels {
  const char* name;

  /// Finds the feet of `count` rows, and replaces each row by its residual: row less foot. A row
  /// with a NaN is left as it is, and gets an infinite distance.
  void (*project)(const SegmentIndex& index, double* rows, std::size_t count, Foot* feet,
                  Frontier frontier);

  /// What Path::position gives, to rounding, for each of `count` feet.
  void (*arc_lengths)(const Path& path, const Foot* feet, std::size_t count, double* out);

  /// For each row, adds weight * tau^k to its piece's 8 `powers`, and weight * residual * tau^k to
  /// its piece's `moments`, 4 for each column.
  void (*accumulate)(const Foot* feet, const double* residuals, const double* weights,
                     std::size_t count, std::size_t dimensions, double* powers, double* moments);

  /// From `x` to each of `padded` points. Returns the index of the nearest, the first if tied.
  std::size_t (*squared_distances)(const double* x, const double* columns, std::size_t padded,
                                   std::size_t dimensions, double* out);

  /// out += left * right, for a rows x inner `left` with the given strides and an inner x cols
  /// `right`.
  void (*multiply)(const double* left, std::size_t row_stride, std::size_t inner_stride,
                   const double* right, std::size_t rows, std::size_t inner, std::size_t cols,
                   double* out);
};

/// The variants that this processor can run, the portable one first and the quickest last.
std::vector<const Kernels*> supported_kernels();
/// The quickest of them.
const Kernels& kernels();

const Kernels& portable_kernels();
#ifdef MIDLINE_HAS_AVX
const Kernels& avx2_kernels();
const Kernels& avx512_kernels();
#endif

}  // namespace midline
