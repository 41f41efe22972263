// Included inside each instruction set's namespace.
#pragma once

/// Finds the roots of a SegmentIndex that may hold a row's nearest point, with a row in each lane.
/// Distances to the chords follow from the row's products with their corners, at one multiplication
/// for each corner and column. `kColumns` is their number, or 0 when that is known only at run
/// time.
template <std::size_t kColumns>
class RootScreen {
 public:
  /// Two vectors at once, so that each corner is fetched for both.
  static constexpr std::size_t kRows = 2 * kLanes;
  static_assert(kRows <= kMostScreened && SegmentIndex::kMostRoots < 64);

  /// `room` holds the columns of `kRows` rows.
  RootScreen(const SegmentIndex& index, double* room)
      : roots_(index.roots()), columns_(index.path().dimensions()), room_(room) {}

  /// A bit for each root, for each of up to `kRows` rows. A row with a NaN has none.
  void run(const double* rows, std::size_t count, std::uint64_t* found) {
    Lanes squares[2];
    turn(rows, count, squares);
    for (std::size_t first = 0; first <= roots_.chords.size(); first += kTile) multiply(first);
    for (std::size_t half = 0; half < 2; ++half) {
      const Mask near = nearest(products_[half], squares[half]);
      std::memcpy(found + half * kLanes, &near, sizeof near);
    }
  }

 private:
  static constexpr std::size_t kTile = SegmentIndex::kCornerTile;

  [[nodiscard]] std::size_t columns() const { return kColumns != 0 ? kColumns : columns_; }

  /// Lays the rows out by column, from the first corner. Spare lanes repeat the last row.
  void turn(const double* rows, std::size_t count, Lanes* squares) {
    for (std::size_t half = 0; half < 2; ++half) {
      std::array<const double*, kLanes> from;
      for (std::size_t k = 0; k < kLanes; ++k)
        from[k] = rows + std::min(half * kLanes + k, count - 1) * columns();
      Lanes total{};
      for (std::size_t j = 0; j < columns(); ++j) {
        const Lanes offset = gathered([&](std::size_t k) { return from[k][j]; }) - roots_.origin[j];
        store(room_ + j * kRows + half * kLanes, offset);
        total += offset * offset;
      }
      squares[half] = total;
    }
  }

  void multiply(std::size_t first) {
    const double* corners = &roots_.corners[first * columns()];
    Lanes totals[2][kTile] = {};
    for (std::size_t j = 0; j < columns(); ++j, corners += kTile) {
      const Lanes low = load(room_ + j * kRows);
      const Lanes high = load(room_ + j * kRows + kLanes);
#pragma GCC unroll 6
      for (std::size_t k = 0; k < kTile; ++k) {
        totals[0][k] += corners[k] * low;
        totals[1][k] += corners[k] * high;
      }
    }
#pragma GCC unroll 6
    for (std::size_t k = 0; k < kTile; ++k) {
      products_[0][first + k] = totals[0][k];
      products_[1][first + k] = totals[1][k];
    }
  }

  /// Overwrites the products with the squared distances to the chords, less the row's own squares.
  [[nodiscard]] Mask nearest(Lanes* products, Lanes squares) const {
    const std::size_t count = roots_.chords.size();
    Lanes shortest = splat(kInfinity);
    for (std::size_t k = 0; k < count; ++k) {
      const SegmentIndex::Chord& chord = roots_.chords[k];
      const Lanes along = products[k + 1] - products[k] - chord.start_along;
      const Lanes t = clamped(along * chord.reciprocal, 0, 1);
      products[k] = chord.start_squares - 2 * products[k] - t * (2 * along - t * chord.squares);
      shortest = lesser(products[k], shortest);
    }
    const Lanes rounding = 4e-15 * real(columns() + 8) * (squares + roots_.most_squares);
    const Lanes within = square_root(magnitude(shortest + squares) + rounding) + roots_.most_sag;
    const Lanes rest = rounding - squares;
    Mask near{};
    for (std::size_t k = 0; k < count; ++k) {
      const Lanes reach = within + roots_.chords[k].sag;
      near |= (products[k] <= reach * reach + rest) & (std::int64_t{1} << k);
    }
    return near;
  }

  const SegmentIndex::Roots& roots_;
  std::size_t columns_;
  double* room_;
  Lanes products_[2][SegmentIndex::kMostRoots + kTile];  // std::array drops the alignment
};
