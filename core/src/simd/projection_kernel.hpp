// Included inside each instruction set's namespace. See Kernels::project.
//
// Each row is screened against the index, with a node in each lane. The few (row, piece) pairs that
// survive are queued, and solved with a pair in each lane. No lane affects another, so a row's
// answer does not depend on its batch.
#pragma once

/// `kColumns` is the number of columns, or 0 when that is known only at run time.
template <std::size_t kColumns>
class BlockProjection {
 public:
  BlockProjection(const SegmentIndex& index, double* rows, Foot* feet, Frontier frontier)
      : index_(index), path_(index.path()), rows_(rows), feet_(feet), frontier_(frontier) {}

  void run(std::size_t count) {
    for (std::size_t row = 0; row < count; ++row) {
      feet_[row] = {{}, kInfinity};
      const std::size_t survivors = screen(rows_ + row * columns());
      for (std::size_t k = 0; k < survivors; ++k) enqueue(row, frontier_.nodes[k]);
    }
    flush();
    for (std::size_t row = 0; row < count; ++row)
      subtract_foot(rows_ + row * columns(), feet_[row]);
  }

 private:
  static constexpr std::size_t kFan = SegmentIndex::kFan;
  static constexpr std::size_t kQueue = 64;
  using Column = std::array<double, kQueue>;

  [[nodiscard]] std::size_t columns() const {
    return kColumns != 0 ? kColumns : path_.dimensions();
  }

  /// Writes a lower bound on the squared distance to each chord of a group, then the sags, and
  /// lowers `upper` by each node's upper bound on the distance.
  [[gnu::always_inline]] void bound(const double* x, const double* group, double* out,
                                    Lanes& upper) const {
    constexpr std::size_t kVectors = kFan / kLanes;
    Lanes from_start[kVectors] = {};
    Lanes along[kVectors] = {};
    for (std::size_t j = 0; j < columns(); ++j, group += 2 * kFan) {
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kVectors; ++v) {
        const Lanes offset = x[j] - load(group + v * kLanes);
        from_start[v] += offset * offset;
        along[v] += offset * load(group + kFan + v * kLanes);
      }
    }
    const double rounding = 4e-16 * real(columns() + 8);
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kVectors; ++v) {
      const double* rest = group + v * kLanes;
      const Lanes t = clamped(along[v] * load(rest + kFan), 0, 1);
      const Lanes squared = from_start[v] - t * (2 * along[v] - t * load(rest));
      const Lanes sag = load(rest + 2 * kFan);
      upper = lesser(square_root(squared + rounding * from_start[v]) + sag, upper);
      store(out + v * kLanes, squared - rounding * from_start[v]);
      store(out + kFan + v * kLanes, sag);
    }
  }

  /// Leaves in the frontier, in order, the pieces that may hold the point nearest to `x`.
  std::size_t screen(const double* x) {
    const std::size_t group_size = (2 * columns() + 3) * kFan;
    std::size_t open = (index_.levels().front().nodes + kFan - 1) / kFan;
    for (std::size_t k = 0; k < open; ++k) frontier_.nodes[k] = static_cast<std::uint32_t>(k);

    Lanes upper = splat(kInfinity);
    for (const SegmentIndex::Level& level : index_.levels()) {
      for (std::size_t k = 0; k < open; ++k) {
        bound(x, level.groups.data() + frontier_.nodes[k] * group_size,
              frontier_.bounds + 2 * kFan * k, upper);
      }
      const double within = least(upper);
      std::size_t kept = 0;
      for (std::size_t k = 0; k < open; ++k) {
        const double* bounds = frontier_.bounds + 2 * kFan * k;
        unsigned near = 0;
#pragma GCC unroll 4
        for (std::size_t lane = 0; lane < kFan; lane += kLanes) {
          const Lanes reach = within + load(bounds + kFan + lane);
          near |= bits(load(bounds + lane) <= reach * reach) << lane;
        }
        const auto first = static_cast<std::uint32_t>(frontier_.nodes[k] * kFan);
        for (; near != 0; near &= near - 1)
          frontier_.children[kept++] = first + static_cast<std::uint32_t>(__builtin_ctz(near));
      }
      frontier_ = {frontier_.children, frontier_.nodes, frontier_.bounds};
      open = kept;
    }
    return open;
  }

  void enqueue(std::size_t row, std::size_t piece) {
    const double* x = rows_ + row * columns();
    const double* c = path_.coefficients(piece).data();
    double squared = 0;
    Lanes low{};
    Lanes high{};
    for (std::size_t j = 0; j < columns(); ++j, c += 4) {
      const double offset = x[j] - c[0];
      squared += offset * offset;
      low += offset * load(c);
      if constexpr (kLanes == 2) high += offset * load(c + 2);
    }
    if constexpr (kLanes == 4) high = low;
    const auto& own = index_.own_slope(piece);
    const std::size_t at = queued_;
    slope_[0][at] = -low[1];
    slope_[1][at] = own[0] - 2 * high[kLanes - 2];
    slope_[2][at] = own[1] - 3 * high[kLanes - 1];
    slope_[3][at] = own[2];
    slope_[4][at] = own[3];
    slope_[5][at] = own[4];
    at_middle_[at] = squared;
    row_[at] = row;
    piece_[at] = piece;
    if (++queued_ == kQueue) flush();
  }

  /// Newton's method on one vector of pairs. Returns the lanes whose answer it could not prove.
  unsigned solve(std::size_t at) {
    const Lanes a0 = load(&slope_[0][at]);
    const Lanes a1 = load(&slope_[1][at]);
    const Lanes a2 = load(&slope_[2][at]);
    const Lanes a3 = load(&slope_[3][at]);
    const Lanes a4 = load(&slope_[4][at]);
    const Lanes a5 = load(&slope_[5][at]);
    Lanes tau = clamped(-a0 / a1, -1, 1);
    Lanes moved{};
    for (int round = 0; round < 3; ++round) {
      const Lanes t2 = tau * tau;
      const Lanes value = a0 + tau * a1 + t2 * (a2 + tau * a3 + t2 * (a4 + tau * a5));
      const Lanes derivative = a1 + tau * (2 * a2) + t2 * (3 * a3 + tau * (4 * a4) + t2 * (5 * a5));
      const Lanes next = clamped(tau - value / derivative, -1, 1);
      moved = next - tau;
      tau = next;
    }
    store(&tau_[at], tau);
    // The distance is convex over the piece when the constant term dominates its second derivative.
    const Lanes rest =
        2 * magnitude(a2) + 3 * magnitude(a3) + 4 * magnitude(a4) + 5 * magnitude(a5);
    return bits(~((rest < 0.9 * a1) & (magnitude(moved) < 1e-7)));
  }

  [[nodiscard]] Slope slope(std::size_t at) const {
    return {slope_[0][at], slope_[1][at], slope_[2][at],
            slope_[3][at], slope_[4][at], slope_[5][at]};
  }

  void flush() {
    for (std::size_t at = 0; at < queued_; at += kLanes) {
      for (unsigned unproved = solve(at); unproved != 0; unproved &= unproved - 1) {
        const std::size_t pair = at + static_cast<std::size_t>(__builtin_ctz(unproved));
        if (pair < queued_) tau_[pair] = global_minimum(slope(pair));
      }
    }
    for (std::size_t at = 0; at < queued_; ++at) {
      const Foot found = {{piece_[at], tau_[at]}, at_middle_[at] + rise(slope(at), tau_[at])};
      Foot& best = feet_[row_[at]];
      if (improves(found, best, at_middle_[at])) best = found;
    }
    queued_ = 0;
  }

  /// Recomputes the distance from the residual, as the polynomial loses the digits of a small one.
  void subtract_foot(double* x, Foot& foot) const {
    if (foot.squared_distance == kInfinity) return;
    const double* c = path_.coefficients(foot.place.piece).data();
    const double t = foot.place.tau;
    double squared = 0;
    for (std::size_t j = 0; j < columns(); ++j, c += 4) {
      x[j] = (x[j] - c[0]) - t * (c[1] + t * (c[2] + t * c[3]));
      squared += x[j] * x[j];
    }
    foot.squared_distance = squared;
  }

  const SegmentIndex& index_;
  const Path& path_;
  double* rows_;
  Foot* feet_;
  Frontier frontier_;

  std::size_t queued_ = 0;
  std::array<Column, 6> slope_{};
  Column at_middle_{};
  Column tau_{};
  std::array<std::size_t, kQueue> row_{};
  std::array<std::size_t, kQueue> piece_{};
};

inline void project(const SegmentIndex& index, double* rows, std::size_t count, Foot* feet,
                    Frontier frontier) {
  switch (index.path().dimensions()) {
    case 2:
      return BlockProjection<2>(index, rows, feet, frontier).run(count);
    case 3:
      return BlockProjection<3>(index, rows, feet, frontier).run(count);
    default:
      return BlockProjection<0>(index, rows, feet, frontier).run(count);
  }
}
