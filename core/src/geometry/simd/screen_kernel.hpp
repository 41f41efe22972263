// Included inside each instruction set's namespace.
#pragma once

/// Takes a batch of rows down a SegmentIndex a level at a time, with a node in each lane.
/// `kColumns` is the number of columns, or 0 when that is known only at run time.
template <std::size_t kColumns>
class Screen {
 public:
  static constexpr std::size_t kBatch = 64;

  Screen(const SegmentIndex& index, Frontier frontier)
      : levels_(index.levels()),
        columns_(index.path().dimensions()),
        frontier_(frontier),
        roots_(index, frontier.columns) {}

  /// In order, the pieces that may hold each row's nearest point. Empty if they do not fit in the
  /// frontier, which those of one row always do.
  std::optional<std::span<const Lead>> run(const double* rows, std::size_t count) {
    if (!open_roots(rows, count)) return std::nullopt;
    for (const std::vector<double>& groups : levels_) {
      if (!descend(groups.data(), rows, count)) return std::nullopt;
    }
    return std::span<const Lead>(frontier_.leads, open_);
  }

 private:
  static constexpr std::size_t kFan = SegmentIndex::kFan;
  static constexpr std::size_t kVectors = kFan / kLanes;

  [[nodiscard]] std::size_t columns() const { return kColumns != 0 ? kColumns : columns_; }
  [[nodiscard]] std::size_t group_size() const { return SegmentIndex::group_size(columns()); }
  [[nodiscard]] double most_sag(const double* group) const { return group[group_size() - 1]; }

  /// Writes the squared distance to each chord of a group, and returns the least in each lane.
  [[gnu::always_inline]] Lanes measure(const double* x, const double* group,
                                       double* squared) const {
    // With few vectors to a group, even and odd columns are summed apart, so that neither waits.
    constexpr std::size_t kWays = kVectors <= 2 && kColumns == 0 ? 2 : 1;
    Lanes from_start[kWays * kVectors] = {};
    Lanes along[kWays * kVectors] = {};
    const auto add = [&](double value, std::size_t way) {
#pragma GCC unroll 4
      for (std::size_t v = 0; v < kVectors; ++v) {
        const Lanes offset = value - load(group + v * kLanes);
        from_start[way * kVectors + v] += offset * offset;
        along[way * kVectors + v] += offset * load(group + kFan + v * kLanes);
      }
      group += 2 * kFan;
    };
    std::size_t j = 0;
    for (; j + kWays <= columns(); j += kWays) {
      add(x[j], 0);
      if constexpr (kWays == 2) add(x[j + 1], 1);
    }
    if (j < columns()) add(x[j], 0);
    for (std::size_t v = 0; v < (kWays - 1) * kVectors; ++v) {
      from_start[v] += from_start[kVectors + v];
      along[v] += along[kVectors + v];
    }
    Lanes nearest{};
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kVectors; ++v) {
      const double* rest = group + v * kLanes;
      const Lanes t = clamped(along[v] * load(rest + kFan), 0, 1);
      const Lanes to_chord = from_start[v] - t * (2 * along[v] - t * load(rest));
      store(squared + v * kLanes, to_chord);
      nearest = v == 0 ? to_chord : lesser(to_chord, nearest);
    }
    return nearest;
  }

  /// The curve comes at least this near. Taking the greatest sag needs one root, not one a node.
  [[nodiscard]] double upper_bound(Lanes nearest, double sag) const {
    return std::sqrt(std::abs(least(nearest))) * (1 + 2e-15 * real(columns() + 8)) + sag;
  }

  /// A bit for each node of a group that may come `within` this distance.
  [[gnu::always_inline]] unsigned near(const double* group, const double* squared,
                                       double within) const {
    const double* sag = group + group_size() - kFan - 1;
    unsigned found = 0;
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < kFan; lane += kLanes) {
      const Lanes reach = within + load(sag + lane);
      found |= bits(load(squared + lane) <= reach * reach) << lane;
    }
    return found;
  }

  /// Lists the nodes from `first` on whose bits are set, and counts them.
  [[gnu::always_inline]] static std::size_t list(std::uint64_t nodes, Lead first, Lead* out) {
    std::size_t count = 0;
    const auto take = [&](std::uint64_t left) {
      out[count] = {first.row, first.node + static_cast<std::uint32_t>(
                                                __builtin_ctzll(left | (std::uint64_t{1} << 63U)))};
      count += left != 0 ? 1 : 0;
      return left & (left - 1);
    };
    // Taking three whatever the count is quicker than a loop whose length cannot be predicted.
    nodes = take(take(take(nodes)));
    while (nodes != 0) nodes = take(nodes);
    return count;
  }

  /// Every row meets every root, and for most curves the roots are the pieces themselves.
  bool open_roots(const double* rows, std::size_t count) {
    constexpr std::size_t kRows = RootScreen<kColumns>::kRows;
    static_assert(kBatch % kRows == 0);
    std::array<std::uint64_t, kBatch> nodes;
    for (std::size_t row = 0; row < count; row += kRows)
      roots_.run(rows + row * columns(), std::min(kRows, count - row), &nodes[row]);
    std::size_t kept = 0;
    for (std::uint32_t row = 0; row < count; ++row) {
      if (kept + SegmentIndex::kMostRoots >= frontier_.room) return false;
      kept += list(nodes[row], {row, 0}, frontier_.leads + kept);
    }
    open_ = kept;
    return true;
  }

  /// Replaces each lead by those of its children, among `groups`, that may still be nearest.
  bool descend(const double* groups, const double* rows, std::size_t count) {
    const auto [room, leads, children, bounds, turned] = frontier_;
    Lanes nearest[kBatch];
    std::array<double, kBatch> within{};
    for (std::size_t row = 0; row < count; ++row) nearest[row] = splat(kInfinity);
    for (std::size_t k = 0; k < open_; ++k) {
      const auto [row, node] = leads[k];
      const double* group = groups + node * group_size();
      nearest[row] =
          lesser(measure(rows + row * columns(), group, bounds + k * kFan), nearest[row]);
      within[row] = std::max(within[row], most_sag(group));
    }
    for (std::size_t row = 0; row < count; ++row)
      within[row] = upper_bound(nearest[row], within[row]);

    std::size_t kept = 0;
    for (std::size_t k = 0; k < open_; ++k) {
      if (kept + kFan >= room) return false;
      const auto [row, node] = leads[k];
      const unsigned nodes = near(groups + node * group_size(), bounds + k * kFan, within[row]);
      kept += list(nodes, {row, static_cast<std::uint32_t>(node * kFan)}, children + kept);
    }
    frontier_ = {room, children, leads, bounds, turned};
    open_ = kept;
    return true;
  }

  const std::vector<std::vector<double>>& levels_;
  std::size_t columns_;
  Frontier frontier_;
  RootScreen<kColumns> roots_;
  std::size_t open_ = 0;
};
