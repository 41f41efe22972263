#include "model/stretches.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/alignment.hpp"
#include "geometry/projector.hpp"

namespace midline {
namespace {

/// Noise carries a row up to this many deviations along the curve, and this many median distances
/// from it.
constexpr double kDeviations = 4;
constexpr double kMedians = 6;
/// A pass is cut into at least this many spells, if it has as many times.
constexpr std::size_t kFewestSpells = 100;
/// And into at most this many for each piece of the curve.
constexpr std::size_t kSpellsPerPiece = 64;
constexpr std::size_t kRowsMeasured = 64;
constexpr std::size_t kRowsOfATick = 31;
constexpr std::size_t kRowsOfASpell = 3;

/// Rows of successive times that lie close together, or all those of one time.
struct Spell {
  RowList rows;
  std::size_t ticks = 0;
  /// How far its rows' feet lie from the middle one.
  double radius = 0;
  /// NaN unless it was matched.
  double position = kNaN;
};

class Matcher {
 public:
  Matcher(const Curve& curve, const Guide& guide, const Rows& rows, const Passes& passes,
          RowList pass)
      : geometry_(curve.geometry()),
        guide_(guide),
        rows_(rows),
        projector_(geometry_.index),
        columns_(curve.dimensions()) {
    const std::vector<Foot> feet = feet_of(evenly_among(pass, kRowsMeasured));
    if (feet.empty()) return;
    std::vector<double> squared(feet.size());
    std::ranges::transform(feet, squared.begin(), &Foot::squared_distance);
    median_ = std::sqrt(quantile(squared, 0.5));
    divide(passes, pass);
    match();
  }

  void write(std::span<Stretch> stretches) const {
    double before = -kInfinity;
    std::size_t next = 0;
    for (std::size_t k = 0; k < spells_.size(); ++k) {
      while (next < spells_.size() && (next <= k || std::isnan(spells_[next].position))) ++next;
      Stretch stretch{before};
      if (next < spells_.size()) stretch.to = spells_[next].position;
      const Spell& spell = spells_[k];
      if (!std::isnan(spell.position)) {
        // The first and last have no neighbour to go by, so they go by their own extent.
        const double own = before = spell.position;
        if (std::isinf(stretch.from))
          stretch.from = own - 3 * spell.radius - std::min(stretch.to - own, path().length());
        if (std::isinf(stretch.to)) stretch.to = own + 3 * spell.radius + (own - stretch.from);
      }
      const double slack =
          guide_.spacing() + kDeviations * noise_from(median_, columns_) *
                                 std::sqrt(real(spell.ticks) / real(spell.rows.size()));
      for (const std::uint32_t row : spell.rows)
        stretches[row] = {stretch.from - slack, stretch.to + slack};
    }
  }

 private:
  [[nodiscard]] const Path& path() const { return geometry_.index.path(); }

  /// Those of the rows that are not dropped.
  std::vector<Foot> feet_of(RowList list) {
    Matrix points = read_rows(rows_, geometry_.frame, list);
    std::vector<Foot> feet(list.size());
    projector_.project(points.values(), feet);
    std::erase_if(feet, [](const Foot& foot) { return std::isnan(foot.squared_distance); });
    return feet;
  }

  /// How far apart noise alone may put two rows. It is less than their distance from the curve
  /// where a pass keeps to one side of it.
  [[nodiscard]] double jitter(RowList pass) const {
    std::vector<double> steps;
    for (std::size_t k = 0; k + 1 < pass.size(); k += pass.size() / kRowsMeasured + 1) {
      const Matrix pair = read_rows(rows_, geometry_.frame, pass.subspan(k, 2));
      steps.push_back(squared_distance_where_known(pair[0], pair[1]));
    }
    return std::min(kMedians * median_, 2.5 * std::sqrt(quantile(steps, 0.5)));
  }

  void divide(const Passes& passes, RowList pass) {
    const double apart = square(std::max(2 * guide_.spacing(), jitter(pass)));
    const std::size_t most = pass.size() / kFewestSpells + 1;
    const std::size_t fewest = pass.size() / (kSpellsPerPiece * path().pieces() + 1024);
    std::vector<double> first(path().dimensions());
    std::vector<double> row = first;
    for (RowList rest = pass; !rest.empty();) {
      const RowList tick = passes.tick(rest);
      rest = rest.subspan(tick.size());
      read_row(rows_, geometry_.frame, tick[0], row);
      const std::size_t size = spells_.empty() ? most : spells_.back().rows.size();
      if (size + tick.size() > most ||
          (size > fewest && squared_distance_where_known(first, row) > apart)) {
        spells_.push_back({tick.first(0)});
        first = row;
      }
      Spell& spell = spells_.back();
      spell.rows = {spell.rows.data(), spell.rows.size() + tick.size()};
      ++spell.ticks;
    }
  }

  void match() {
    const double tolerance = 2 * kMedians * median_ + guide_.spacing();
    Matrix middles(0, path().dimensions());
    std::vector<double> point(path().dimensions());
    std::vector<Spell*> near;
    for (Spell& spell : spells_) {
      std::vector<Foot> feet =
          feet_of(evenly_among(spell.rows, spell.ticks == 1 ? kRowsOfATick : kRowsOfASpell));
      std::erase_if(feet,
                    [&](const Foot& foot) { return foot.squared_distance > square(tolerance); });
      if (feet.empty()) continue;
      std::ranges::sort(feet, {},
                        [&](const Foot& foot) { return path().rough_position(foot.place); });
      path().point(feet[feet.size() / 2].place, point);
      middles.append(point);
      near.push_back(&spell);
      for (const Foot& foot : feet) {
        path().point(foot.place, point);
        spell.radius =
            std::max(spell.radius, std::sqrt(squared_distance(point, middles[near.size() - 1])));
      }
    }
    const std::vector<Anchor> anchors = guide_.follow(middles, tolerance);
    std::size_t matched = 0;
    for (std::size_t k = 0; k < near.size(); ++k) {
      if (anchors[k].distance > tolerance) continue;
      near[k]->position = anchors[k].position;
      ++matched;
    }
    if (2 * matched <= near.size() || !advances(anchors, middles)) spells_.clear();
  }

  /// A pass that runs the wrong way is matched, if at all, by standing still.
  [[nodiscard]] bool advances(const std::vector<Anchor>& anchors, const Matrix& middles) const {
    const std::size_t last = anchors.size() - 1;
    const double across =
        std::sqrt(squared_distance(middles[last / 10], middles[last - last / 10]));
    return anchors[last].position - anchors[0].position + 2 * guide_.spacing() >= across / 2;
  }

  const Curve::Geometry& geometry_;
  const Guide& guide_;
  const Rows& rows_;
  Projector projector_;
  std::size_t columns_;
  /// Of the rows' distances from the whole curve.
  double median_ = 0;
  std::vector<Spell> spells_;
};

bool allows(const Stretch& stretch, const Path& path, Place place) {
  const double position = path.rough_position(place);
  if (!path.closed()) return position >= stretch.from && position <= stretch.to;
  const double past = position - stretch.from;
  return !(past - path.length() * std::floor(past / path.length()) > stretch.to - stretch.from);
}

}  // namespace

// The median of a chi variable with k degrees of freedom is near the root of k - 2/3.
double noise_from(double median_distance, std::size_t columns) {
  return median_distance / std::sqrt(std::max(0.455, real(columns) - 5.0 / 3));
}

std::vector<Stretch> allowed_stretches(const Curve& curve, const InSpace& given,
                                       const ProjectOptions& options) {
  check_times(options.time, options.passes, given.rows.size());
  if (options.time.empty()) return {};
  const Passes passes(given.rows, options.time, options.passes, given.workers);
  const Path& path = curve.geometry().index.path();
  const Guide guide(path, real(path.pieces()));
  std::vector<Stretch> stretches(given.rows.size());
  given.workers.run(passes.size(), [&](std::size_t k) {
    Matcher(curve, guide, given.rows, passes, passes[k]).write(stretches);
  });
  return stretches;
}

Projection project_within(const Curve& curve, const InSpace& given,
                          std::span<const Stretch> stretches) {
  const Curve::Geometry& geometry = curve.geometry();
  const Path& path = geometry.index.path();
  const Rows& rows = given.rows;
  Projection result;
  make_room(result, rows.size(), geometry.globe || path.dimensions() == 2, given.workers);
  const Chunks chunks(rows.size(), path.dimensions());
  given.workers.run(chunks.count(), [&](std::size_t chunk) {
    Projector projector(geometry.index);
    Blocks blocks(rows, &geometry.frame, chunks.begin(chunk), chunks.end(chunk));
    std::vector<Foot> room(blocks.capacity());
    while (blocks.next()) {
      const auto feet = std::span(room).first(blocks.count());
      projector.project(blocks.values(), feet);
      for (std::size_t i = 0; !stretches.empty() && i < feet.size(); ++i) {
        const Stretch& stretch = stretches[blocks.first() + i];
        if (allows(stretch, path, feet[i].place)) continue;
        read_row(rows, geometry.frame, blocks.first() + i, blocks.row(i));
        feet[i] = project_between(path, blocks.row(i), path.rough_place(stretch.from),
                                  path.rough_place(stretch.to));
      }
      record_feet(path, feet, blocks.first(), result);
      record_sides(path, feet, blocks.values(), blocks.first(), result,
                   geometry.globe ? Point(geometry.frame.centre) : Point());
    }
  });
  flag_outliers(curve, result, given.workers);
  return result;
}

}  // namespace midline
