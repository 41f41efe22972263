#include "timed/way.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace midline {
namespace {

// The numbers here were chosen by reasoning, and checked on the made-up rides of the tests.

/// The way is made from at most this many of the longest tracks. A few of those are tried as its
/// seed, against a few more.
constexpr std::size_t kMostTracks = 300;
constexpr std::size_t kSeeds = 4;
constexpr std::size_t kWitnesses = 16;
/// The tolerance is this many times the noise, or the distance between passes that run side by
/// side, and at least this share of the extent. A loop that is asked for may have more.
constexpr double kTolerated = 3;
constexpr double kOfExtent = 0.01;
constexpr double kOfExtentIfClosed = 0.05;

double apart(Point a, Point b) { return std::sqrt(squared_distance(a, b)); }
Point last_of(const Matrix& line) { return line[line.rows() - 1]; }
double length_of(const Matrix& line) { return Path::through(line, false).length(); }

double extent_of(const Matrix& line) {
  double farthest = 0;
  for (std::size_t i = 0; i < line.rows(); ++i)
    farthest = std::max(farthest, apart(line[i], line[0]));
  return farthest;
}

double share_within(const std::vector<Anchor>& anchors, double tolerance, const Path& path) {
  const auto on = [&](const Anchor& anchor) {
    return anchor.distance <= tolerance &&
           (path.closed() || std::abs(anchor.position / path.length() - 0.5) <= 0.5);
  };
  return static_cast<double>(std::ranges::count_if(anchors, on)) / real(anchors.size());
}

/// How far a line runs beside a guide, at the guide's pace, and how far apart they are there.
struct Company {
  double length = 0;
  double distance = 0;
};

Company company(const Guide& guide, double guide_length, const Matrix& line) {
  const std::vector<Anchor> anchors = guide.follow(line, kInfinity);
  Company found;
  std::vector<double> distances;
  for (std::size_t i = 1; i < line.rows(); ++i) {
    const double step = apart(line[i], line[i - 1]);
    const double advance = std::clamp(anchors[i].position, 0.0, guide_length) -
                           std::clamp(anchors[i - 1].position, 0.0, guide_length);
    if (!(std::abs(advance - step) < step / 2)) continue;
    found.length += step;
    distances.push_back(anchors[i].distance);
  }
  if (found.length < std::min(guide_length, length_of(line)) / 4) return {};
  found.distance = quantile(distances, 0.75);
  return found.distance < 0.15 * found.length ? found : Company{};
}

/// Starts the way from the line that keeps company with most of the others, and removes that.
void seed(Way& way, std::vector<Matrix>& lines, const Workers& workers) {
  const std::size_t seeds = std::min(kSeeds, lines.size());
  const auto line_of = [&](std::size_t k) { return std::max(k, k * lines.size() / (2 * kSeeds)); };
  std::vector<double> lengths(seeds);
  auto distances = workers.map(seeds, [&](std::size_t k) {
    const Path path = Path::through(lines[line_of(k)], false);
    const Guide guide = way.guide(path);
    std::vector<double> found;
    for (std::size_t other = 0; other < lines.size(); other += lines.size() / kWitnesses + 1) {
      const Company beside =
          other == line_of(k) ? Company{} : company(guide, path.length(), lines[other]);
      lengths[k] += beside.length;
      if (beside.length > 0) found.push_back(beside.distance);
    }
    return found;
  });
  const std::size_t best = index_of_max(lengths);
  way.vertices = std::move(lines[line_of(best)]);
  lines.erase(lines.begin() + static_cast<std::ptrdiff_t>(line_of(best)));
  way.tolerance = std::max(way.tolerance, kOfExtent * extent_of(way.vertices));
  if (!distances[best].empty())
    way.tolerance = std::max(way.tolerance, kTolerated * quantile(distances[best], 0.75));
}

/// Adds what a line has beyond the way's end, if it leaves from there or starts within `gap` of it.
bool go_on(Way& way, const Matrix& line, double gap = 0) {
  const auto near_the_end = [&](std::size_t i) {
    const std::size_t next = std::min(i + 1, line.rows() - 1);
    return apart(line[i], last_of(way.vertices)) <=
           2 * way.tolerance + apart(line[i], line[next]) + (i == 0 ? gap : 0);
  };
  std::size_t k = 0;
  while (k < line.rows() && !near_the_end(k)) ++k;
  if (k == line.rows()) return false;
  const Path path = Path::through(way.vertices, false);
  const Guide guide = way.guide(path);
  const std::vector<Anchor> anchors = guide.follow(line, way.tolerance);
  k = line.rows();
  while (k > 0 &&
         (anchors[k - 1].distance > way.tolerance || anchors[k - 1].position >= path.length()))
    --k;
  // A line that only crosses the way is all beyond it.
  if (near_the_end(0) && share_within(anchors, way.tolerance, path) < 0.2 &&
      !(k > 0 && near_the_end(k - 1)))
    k = 0;
  if (k == line.rows() || !near_the_end(k > 0 ? k - 1 : 0)) return false;
  double beyond = apart(line[k], last_of(way.vertices));
  for (std::size_t i = k + 1; i < line.rows(); ++i) beyond += apart(line[i], line[i - 1]);
  // One that goes back along the way contradicts it, and must not double it.
  if (beyond <= way.tolerance ||
      share_within(guide.follow(reversed_rows(line), way.tolerance), way.tolerance, path) > 0.5)
    return false;
  for (; k < line.rows(); ++k) way.vertices.append(line[k]);
  return true;
}

bool lengthen(Way& way, const Matrix& line, double gap = 0) {
  const bool forwards = go_on(way, line, gap);
  if (forwards && gap > 0) return true;
  way.vertices = reversed_rows(way.vertices);
  const bool backwards = go_on(way, reversed_rows(line), gap);
  way.vertices = reversed_rows(way.vertices);
  return forwards || backwards;
}

/// The part of a line from where, in its first half, it comes nearest to a point.
Matrix onwards_from(Point point, const Matrix& line) {
  std::size_t first = 0;
  for (std::size_t i = 1; i < line.rows() / 2; ++i) {
    if (apart(line[i], point) < apart(line[first], point)) first = i;
  }
  Matrix rest;
  while (first < line.rows()) rest.append(line[first++]);
  return rest;
}

/// Joins on the line that comes nearest to an end, if the gap is short beside both.
bool bridge(Way& way, std::vector<Matrix>& lines) {
  std::vector<Matrix> parts;
  std::vector<double> gaps;
  for (const Matrix& line : lines) {
    Matrix after = onwards_from(last_of(way.vertices), line);
    const Matrix before = onwards_from(way.vertices[0], reversed_rows(line));
    const double ahead = apart(after[0], last_of(way.vertices));
    gaps.push_back(std::min(ahead, apart(before[0], way.vertices[0])));
    parts.push_back(gaps.back() == ahead ? std::move(after) : reversed_rows(before));
  }
  const double length = length_of(way.vertices);
  for (const std::size_t k : sorted_order(gaps)) {
    if (gaps[k] > std::min(length, length_of(parts[k])) / 2) continue;
    // One that ran close beside the way until then shows how far apart passes lie.
    if (4 * gaps[k] < length_of(lines[k]) - length_of(parts[k]))
      way.tolerance = std::max(way.tolerance, 2 * gaps[k]);
    lines.erase(lines.begin() + static_cast<std::ptrdiff_t>(k));
    lengthen(way, parts[k], gaps[k]);
    return true;
  }
  return false;
}

/// Where the way leaps a gap in its recording, takes the part of this line that has less of one.
void fill_gaps(Way& way, const Matrix& line) {
  const double least = 4 * std::max(way.tolerance, 2 * way.grain);
  const Matrix old = way.vertices;
  std::vector<double> along = {0};
  bool leaps = false;
  for (std::size_t k = 1; k < old.rows(); ++k) {
    along.push_back(along.back() + apart(old[k], old[k - 1]));
    leaps = leaps || along[k] - along[k - 1] > least;
  }
  if (!leaps) return;
  const std::vector<Anchor> anchors =
      way.guide(Path::through(old, false)).follow(line, way.tolerance);
  way.vertices = {};
  std::size_t copied = 0;
  // Between two points of the line that are on the way, and not on a leap of it.
  std::optional<std::size_t> from;
  for (std::size_t to = 0; to < line.rows(); ++to) {
    const auto next_after = [&](std::size_t i) {
      return static_cast<std::size_t>(std::ranges::upper_bound(along, anchors[i].position) -
                                      along.begin());
    };
    const std::size_t last = next_after(to);
    if (anchors[to].distance > way.tolerance || last == 0 || last == old.rows() ||
        along[last] - along[last - 1] > least)
      continue;
    const std::size_t start = std::exchange(from, to).value_or(to);
    const std::size_t first = next_after(start);
    double theirs = 0;
    double ours = 0;
    for (std::size_t k = first; k < last; ++k) ours = std::max(ours, along[k] - along[k - 1]);
    for (std::size_t i = start; i < to; ++i) theirs = std::max(theirs, apart(line[i], line[i + 1]));
    if (first < copied || ours <= least || theirs > 0.8 * ours) continue;
    while (copied < first) way.vertices.append(old[copied++]);
    for (std::size_t i = start; i <= to; ++i) way.vertices.append(line[i]);
    copied = last;
  }
  while (copied < old.rows()) way.vertices.append(old[copied++]);
}

/// The first lap, if the way comes round to its start and then only repeats itself.
std::optional<Matrix> first_lap(const Way& way, double tolerance) {
  const Matrix& line = way.vertices;
  std::size_t ahead = 1;
  while (ahead + 1 < line.rows() && apart(line[ahead], line[0]) < tolerance) ++ahead;
  const std::vector<double> heading = difference(line[ahead], line[0]);
  const auto past = [&](std::size_t i) { return dot(difference(line[i], line[0]), heading); };
  bool left = false;
  Matrix lap;
  for (std::size_t k = 1; k <= line.rows(); ++k) {
    lap.append(line[k - 1]);
    if (k < 3) continue;
    const double gap = apart(line[k - 1], line[0]);
    const double reach =
        2 * (tolerance + std::max(apart(line[k - 1], line[k - 2]), apart(line[0], line[1])));
    left = left || gap > reach;
    if (!left || gap > reach || past(k - 1) <= past(k - 2) || (k < line.rows() && past(k) < 0))
      continue;
    const Path loop = Path::through(lap, true);
    if (share_within(way.guide(loop).follow(line, tolerance), tolerance, loop) > 0.9) return lap;
    left = false;
  }
  return std::nullopt;
}

}  // namespace

Way merge_tracks(const std::vector<Track>& tracks, std::optional<bool> closed,
                 const Workers& workers) {
  std::vector<double> shortness(tracks.size());
  std::ranges::transform(tracks, shortness.begin(), [](const Track& t) { return -t.length; });
  std::vector<std::size_t> longest = sorted_order(shortness);
  longest.resize(std::min(kMostTracks, longest.size()));
  const auto median = [&](double Track::*field) {
    std::vector<double> values(longest.size());
    std::ranges::transform(longest, values.begin(), [&](auto k) { return tracks[k].*field; });
    return quantile(values, 0.5);
  };
  Way way{{}, false, tracks.size() == 1, kTolerated * median(&Track::noise), median(&Track::grain)};
  std::vector<Matrix> lines(longest.size());
  std::ranges::transform(longest, lines.begin(), [&](std::size_t k) {
    const Track& track = tracks[k];
    return select_rows(track.vertices, track.every(std::min(2 * way.grain, track.length / 32)));
  });
  std::erase_if(lines, [](const Matrix& line) { return !(length_of(line) > 0); });

  seed(way, lines, workers);
  const std::vector<Matrix> others = lines;
  for (const Matrix& line : others) fill_gaps(way, line);
  for (bool changed = true; changed;) {
    workers.poll();
    changed = std::erase_if(lines, [&](const Matrix& line) { return lengthen(way, line); }) > 0 ||
              bridge(way, lines);
  }
  for (const Matrix& line : others) fill_gaps(way, line);
  if (closed == false || (!closed && way.is_the_track)) return way;
  const double tolerance =
      std::max(way.tolerance, closed ? kOfExtentIfClosed * extent_of(way.vertices) : 0);
  std::optional<Matrix> lap = first_lap(way, tolerance);
  way.closed = lap || closed;
  if (lap && lap->rows() < way.vertices.rows()) {
    way.vertices = std::move(*lap);
    way.is_the_track = false;
    way.tolerance = tolerance;
  }
  return way;
}

}  // namespace midline
