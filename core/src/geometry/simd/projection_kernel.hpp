// Included inside each instruction set's namespace. See Kernels::project.
//
// The few (row, piece) pairs that survive the screen are solved with a pair in each lane. Each
// stage is a loop over the whole batch with hardly a branch, so the processor overlaps the rows. No
// lane affects another, so a row's answer does not depend on its batch.
#pragma once

/// `kColumns` is the number of columns, or 0 when that is known only at run time.
template <std::size_t kColumns>
class BlockProjection {
 public:
  BlockProjection(const SegmentIndex& index, double* rows, Foot* feet, Frontier frontier)
      : index_(index), path_(index.path()), rows_(rows), feet_(feet), screen_(index, frontier) {}

  void run(std::size_t count) {
    std::size_t batch = kBatch;
    while (count > 0) {
      batch = batch < count ? batch : count;
      const std::optional<std::span<const Lead>> pairs = screen_.run(rows_, batch);
      if (!pairs) {
        batch = (batch + 1) / 2;
        continue;
      }
      for (std::size_t row = 0; row < batch; ++row) feet_[row] = {{}, kInfinity};
      for (std::size_t first = 0; first < pairs->size(); first += kQueue) {
        settle(pairs->data() + first, std::min(pairs->size() - first, kQueue));
      }
      for (std::size_t row = 0; row < batch; ++row)
        subtract_foot(rows_ + row * columns(), feet_[row]);
      rows_ += batch * columns();
      feet_ += batch;
      count -= batch;
      batch = 2 * batch < kBatch ? 2 * batch : kBatch;
    }
  }

 private:
  static constexpr std::size_t kBatch = Screen<kColumns>::kBatch;
  static constexpr std::size_t kQueue = 128;
  using Column = std::array<double, kQueue>;

  [[nodiscard]] std::size_t columns() const {
    return kColumns != 0 ? kColumns : path_.dimensions();
  }

  /// A row's offset from the middle of a piece, times itself and then the other three powers.
  using Products = std::array<double, 4>;

  [[nodiscard]] bool wide() const { return kColumns == 0 && columns() >= SegmentIndex::kWide; }

  [[nodiscard]] Products wide_products(const double* x, const double* c) const {
    const std::size_t d = columns();
    Lanes totals[4] = {};
    std::size_t j = 0;
    for (; j + kLanes <= d; j += kLanes) {
      const Lanes offset = load(x + j) - load(c + j);
      totals[0] += offset * offset;
#pragma GCC unroll 3
      for (std::size_t power = 1; power < 4; ++power)
        totals[power] += offset * load(c + power * d + j);
    }
    Products products{total_of(totals[0]), total_of(totals[1]), total_of(totals[2]),
                      total_of(totals[3])};
    for (; j < d; ++j) {
      const double offset = x[j] - c[j];
      products[0] += offset * offset;
      for (std::size_t power = 1; power < 4; ++power) products[power] += offset * c[power * d + j];
    }
    return products;
  }

  [[gnu::always_inline]] Products narrow_products(const double* x, const double* c) const {
    // Even and odd columns are summed apart, so that neither waits for the other.
    std::array<double, 2> squared{};
    Powers dots[2][4 / kPowers] = {};
    const auto add = [&](std::size_t j, std::size_t half) {
      const double offset = x[j] - c[4 * j];
      squared[half] += offset * offset;
      for (std::size_t v = 0; v < 4 / kPowers; ++v)
        dots[half][v] += offset * load<Powers>(c + 4 * j + v * kPowers);
    };
    for (std::size_t j = 0; j + 1 < columns(); j += 2) {
      add(j, 0);
      add(j + 1, 1);
    }
    if (columns() % 2 == 1) add(columns() - 1, 0);
    const Powers low = dots[0][0] + dots[1][0];
    const Powers high = dots[0][4 / kPowers - 1] + dots[1][4 / kPowers - 1];
    return {squared[0] + squared[1], low[1], high[kPowers - 2], high[kPowers - 1]};
  }

  void enqueue(std::size_t at, Lead pair) {
    const double* x = rows_ + pair.row * columns();
    const Products products = wide() ? wide_products(x, index_.by_power(pair.node))
                                     : narrow_products(x, path_.coefficients(pair.node).data());
    const auto& own = index_.own_slope(pair.node);
    slope_[0][at] = -products[1];
    slope_[1][at] = own[0] - 2 * products[2];
    slope_[2][at] = own[1] - 3 * products[3];
    slope_[3][at] = own[2];
    slope_[4][at] = own[3];
    slope_[5][at] = own[4];
    at_middle_[at] = products[0];
  }

  /// One step of Newton's method on one vector of pairs.
  [[gnu::always_inline]] void newton(std::size_t at) {
    const Lanes tau = load(&tau_[at]);
    Lanes value = load(&slope_[5][at]);
    Lanes derivative{};
#pragma GCC unroll 5
    for (std::size_t step = 1; step < 6; ++step) {
      derivative = derivative * tau + value;
      value = value * tau + load(&slope_[5 - step][at]);
    }
    const Lanes next = clamped(tau - value / derivative, -1, 1);
    store(&moved_[at], next - tau);
    store(&tau_[at], next);
  }

  /// The lanes whose answer is not proved. The distance is convex over a piece when the constant
  /// term dominates its second derivative.
  [[nodiscard]] unsigned unproved(std::size_t at) const {
    Lanes rest{};
#pragma GCC unroll 4
    for (std::size_t k = 2; k < 6; ++k) rest += real(k) * magnitude(load(&slope_[k][at]));
    return bits(~((rest < 0.9 * load(&slope_[1][at])) & (magnitude(load(&moved_[at])) < 1e-7)));
  }

  [[nodiscard]] Slope slope(std::size_t at) const {
    return {slope_[0][at], slope_[1][at], slope_[2][at],
            slope_[3][at], slope_[4][at], slope_[5][at]};
  }

  /// Finds every root where Newton's answer is not proved, unless that piece cannot come as near as
  /// some other of the row's has.
  void prove(const Lead* pairs, std::size_t count, Column& squared) {
    std::array<double, kBatch> reached;
    for (std::size_t at = 0; at < count; ++at)
      reached[pairs[at].row] = feet_[pairs[at].row].squared_distance;
    for (std::size_t at = 0; at < count; ++at)
      reached[pairs[at].row] = std::min(reached[pairs[at].row], squared[at]);
    for (std::size_t at = 0; at < count; at += kLanes) {
      for (unsigned lanes = doubtful_[at / kLanes]; lanes != 0; lanes &= lanes - 1) {
        const std::size_t pair = at + static_cast<std::size_t>(__builtin_ctz(lanes));
        const Slope own = slope(pair);
        if (at_middle_[pair] * (1 - 1e-12) + least_rise(own) > reached[pairs[pair].row]) continue;
        tau_[pair] = global_minimum(own);
        squared[pair] = at_middle_[pair] + rise(own, tau_[pair]);
      }
    }
  }

  /// Finds the nearest point of each pair, and keeps each row's best.
  void settle(const Lead* pairs, std::size_t count) {
    for (std::size_t at = 0; at < count; ++at) enqueue(at, pairs[at]);
    for (std::size_t at = 0; at < count; at += kLanes) {
      store(&tau_[at], clamped(-load(&slope_[0][at]) / load(&slope_[1][at]), -1, 1));
    }
    for (int round = 0; round < 3; ++round) {
      for (std::size_t at = 0; at < count; at += kLanes) newton(at);
    }
    Column squared;
    unsigned any = 0;
    for (std::size_t at = 0; at < count; at += kLanes) {
      const Lanes tau = load(&tau_[at]);
      Lanes risen{};
#pragma GCC unroll 6
      for (std::size_t k = 6; k > 0; --k)
        risen = (risen + 2 / real(k) * load(&slope_[k - 1][at])) * tau;
      store(&squared[at], load(&at_middle_[at]) + risen);
      any |= doubtful_[at / kLanes] = unproved(at) & ((1U << std::min(kLanes, count - at)) - 1);
    }
    if (any != 0) prove(pairs, count, squared);
    Foot unwanted;
    for (std::size_t at = 0; at < count; ++at) {
      const Foot found = {{pairs[at].node, tau_[at]}, squared[at]};
      Foot* const best = &feet_[pairs[at].row];
      const std::array<Foot*, 2> target = {&unwanted, best};
      *target[improves(found, *best, at_middle_[at]) ? 1 : 0] = found;
    }
  }

  /// Recomputes the distance from the residual, as the polynomial loses the digits of a small one.
  void subtract_foot(double* x, Foot& foot) const {
    if (foot.squared_distance == kInfinity) return;
    const double* c = path_.coefficients(foot.place.piece).data();
    const double t = foot.place.tau;
    std::size_t j = 0;
    double squared = 0;
    if (wide()) {
      const std::size_t d = columns();
      const double* by_power = index_.by_power(foot.place.piece);
      Lanes squares{};
      for (; j + kLanes <= d; j += kLanes) {
        const double* own = by_power + j;
        const Lanes residual =
            (load(x + j) - load(own)) -
            t * (load(own + d) + t * (load(own + 2 * d) + t * load(own + 3 * d)));
        store(x + j, residual);
        squares += residual * residual;
      }
      squared = total_of(squares);
    }
    Powers total{};
    for (; j + kPowers <= columns(); j += kPowers) {
      Powers by_power[4];
      load_transposed(c + 4 * j, by_power);
      const Powers residual = (load<Powers>(x + j) - by_power[0]) -
                              t * (by_power[1] + t * (by_power[2] + t * by_power[3]));
      store(x + j, residual);
      total += residual * residual;
    }
    for (std::size_t k = 0; k < kPowers && j > 0; ++k) squared += total[k];
    for (c += 4 * j; j < columns(); ++j, c += 4) {
      x[j] = (x[j] - c[0]) - t * (c[1] + t * (c[2] + t * c[3]));
      squared += x[j] * x[j];
    }
    foot.squared_distance = squared;
  }

  const SegmentIndex& index_;
  const Path& path_;
  double* rows_;
  Foot* feet_;
  Screen<kColumns> screen_;

  std::array<Column, 6> slope_{};
  Column at_middle_{};
  Column tau_{};
  Column moved_{};
  std::array<unsigned, kQueue / kLanes> doubtful_{};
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
