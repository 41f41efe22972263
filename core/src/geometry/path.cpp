#include "geometry/path.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/memory.hpp"
#include "support/numeric.hpp"

namespace midline {
namespace {

double length_between(const std::array<double, 5>& quartic, double from, double to) {
  const double half = (to - from) / 2;
  double total = 0;
  for (std::size_t k = 0; k < kGaussNodes.size(); ++k) {
    const double t = half * (kGaussNodes[k] + 1) + from;
    const double squared =
        quartic[0] + t * quartic[1] + t * t * (quartic[2] + t * quartic[3] + t * t * quartic[4]);
    total += kGaussWeights[k] * std::sqrt(std::abs(squared));
  }
  return half * total;
}

/// Whether a piece slows to a tenth of its top speed, as at one of a few places along it.
bool stops(const std::array<double, 5>& quartic) {
  if (std::abs(quartic[1]) + std::abs(quartic[2]) + std::abs(quartic[3]) + quartic[4] <
      quartic[0] / 2)
    return false;
  std::array<double, 33> squared{};
  for (std::size_t k = 0; k < squared.size(); ++k)
    squared[k] = polynomial(quartic, real(k) / 16 - 1);
  return std::ranges::min(squared) < 0.01 * std::ranges::max(squared);
}

}  // namespace

Path::Path(std::vector<double> coefficients, std::size_t dimensions, bool closed,
           std::shared_ptr<const Skeleton> skeleton)
    : coefficients_(std::move(coefficients)),
      dimensions_(dimensions),
      closed_(closed),
      skeleton_(std::move(skeleton)),
      squared_speed_(coefficients_.size() / (4 * dimensions)),
      start_(squared_speed_.size() + 1) {
  for (std::size_t piece = 0; piece < pieces(); ++piece) {
    auto& quartic = squared_speed_[piece];
    const auto all = this->coefficients(piece);
    for (std::size_t j = 0; j < dimensions_; ++j) {
      const double* c = &all[4 * j];
      quartic[0] += c[1] * c[1];
      quartic[1] += 4 * c[1] * c[2];
      quartic[2] += 4 * c[2] * c[2] + 6 * c[1] * c[3];
      quartic[3] += 12 * c[2] * c[3];
      quartic[4] += 9 * c[3] * c[3];
    }
    plain_.push_back((quartic[2] != 0 || quartic[4] != 0) && !stops(quartic) ? 1 : 0);
    start_[piece + 1] = start_[piece] + length_within({piece, 1});
  }
}

Path Path::from_bezier(const Matrix& points, int degree, bool closed) {
  const auto step = static_cast<std::size_t>(degree);
  std::vector<double> coefficients = with_room_for(points.values().size() * 4 / step);
  for (std::size_t first = 0; first + step < points.rows(); first += step) {
    double extent = 0;
    for (std::size_t k = 1; k <= step; ++k)
      extent += squared_distance(points[first], points[first + k]);
    if (extent == 0) continue;
    for (std::size_t j = 0; j < points.cols(); ++j) {
      const double origin = points[first][j];
      const double b = points[first + 1][j] - origin;
      if (degree == 1) {
        coefficients.insert(coefficients.end(), {origin + b / 2, b / 2, 0, 0});
        continue;
      }
      const double c = points[first + 2][j] - origin;
      const double d = points[first + 3][j] - origin;
      coefficients.insert(coefficients.end(), {origin + (3 * (b + c) + d) / 8, 3 * (c - b + d) / 8,
                                               3 * (d - b - c) / 8, (3 * (b - c) + d) / 8});
    }
  }
  return {std::move(coefficients), points.cols(), closed};
}

Path Path::through(const Matrix& vertices, bool closed) {
  if (!closed) return from_bezier(vertices, 1, false);
  Matrix loop = vertices;
  loop.append(vertices[0]);
  return from_bezier(loop, 1, true);
}

double Path::speed(Place place) const {
  return std::sqrt(std::max(0.0, polynomial(squared_speed_[place.piece], place.tau)));
}

double Path::length_within(Place place) const {
  const auto& quartic = squared_speed_[place.piece];
  if (plain_[place.piece] != 0) return length_between(quartic, -1, place.tau);
  if (quartic[2] == 0 && quartic[4] == 0) return (place.tau + 1) * std::sqrt(quartic[0]);
  // The speed has a kink where a piece stops and turns back. One rule across that would not even
  // rise with tau. Elsewhere the one rule stays, since saved curves must give the same positions.
  constexpr int kParts = 64;
  double total = 0;
  for (int part = 0; part < kParts; ++part) {
    const double from = 2.0 * part / kParts - 1;
    if (from < place.tau)
      total += length_between(quartic, from, std::min(place.tau, from + 2.0 / kParts));
  }
  return total;
}

double Path::reach(std::size_t piece) const {
  const auto& q = squared_speed_[piece];
  return std::sqrt(q[0] + std::abs(q[1]) + std::abs(q[2]) + std::abs(q[3]) + q[4]);
}

double Path::position(Place place) const {
  return std::min(start_[place.piece] + length_within(place), start_[place.piece + 1]);
}

Place Path::rough_place(double position) const {
  position = wrapped(position);
  if (!(position > 0)) return {};
  if (position >= length()) return end();
  const auto after = std::upper_bound(start_.begin(), start_.end(), position);
  const auto piece = static_cast<std::size_t>(after - start_.begin()) - 1;
  return {piece, 2 * (position - start_[piece]) / (*after - start_[piece]) - 1};
}

Place Path::place(double position) const {
  auto [piece, tau] = rough_place(position);
  position = wrapped(position);
  if (!(position > 0 && position < length())) return {piece, tau};
  const double wanted = position - start_[piece];
  const double whole = start_[piece + 1] - start_[piece];

  double low = -1;
  double high = 1;
  for (int round = 0; round < 60; ++round) {
    const double excess = length_within({piece, tau}) - wanted;
    if (std::abs(excess) <= 1e-13 * whole) break;
    (excess > 0 ? high : low) = tau;
    const double newton = tau - excess / speed({piece, tau});
    tau = newton > low && newton < high ? newton : (low + high) / 2;
  }
  return {piece, tau};
}

void Path::point(Place place, std::span<double> out) const {
  const double* c = coefficients(place.piece).data();
  const double t = place.tau;
  for (std::size_t j = 0; j < dimensions_; ++j, c += 4)
    out[j] = c[0] + t * (c[1] + t * (c[2] + t * c[3]));
}

void Path::velocity(Place place, std::span<double> out) const {
  const double* c = coefficients(place.piece).data();
  const double t = place.tau;
  for (std::size_t j = 0; j < dimensions_; ++j, c += 4)
    out[j] = c[1] + t * (2 * c[2] + 3 * t * c[3]);
}

void Path::acceleration(Place place, std::span<double> out) const {
  const double* c = coefficients(place.piece).data();
  for (std::size_t j = 0; j < dimensions_; ++j, c += 4) out[j] = 2 * c[2] + 6 * place.tau * c[3];
}

void Path::tangent(Place place, std::span<double> out) const {
  velocity(place, out);
  normalise(out);
}

std::vector<double> Path::extended_point(double position) const {
  std::vector<double> result(dimensions_);
  const Place nearest = place(position);
  point(nearest, result);
  const double beyond = closed_ ? 0 : position - std::clamp(position, 0.0, length());
  if (beyond != 0) {
    std::vector<double> direction(dimensions_);
    tangent(nearest, direction);
    add_scaled(result, beyond, direction);
  }
  return result;
}

Matrix Path::evenly_spaced(std::size_t count) const {
  Matrix points(count, dimensions_);
  const double step = length() / real(closed_ ? count : count - 1);
  for (std::size_t i = 0; i < count; ++i) point(place(real(i) * step), points[i]);
  return points;
}

Path Path::along(const Run& run) const {
  std::vector<double> kept;
  for (const std::size_t piece : run)
    kept.insert(kept.end(), coefficients(piece).begin(), coefficients(piece).end());
  return {std::move(kept), dimensions_, false};
}

std::vector<double> Path::depths() const {
  std::vector<double> result(pieces());
  for (const Run& run : skeleton_->lineages) {
    for (std::size_t k = 1; k < run.size(); ++k)
      result[run[k]] = result[run[k - 1]] + start_[run[k - 1] + 1] - start_[run[k - 1]];
  }
  return result;
}

void Path::append_bezier(std::size_t piece, double from, double to, Matrix& points) const {
  std::vector<double> at(dimensions_);
  std::vector<double> direction(dimensions_);
  const double third = (to - from) / 3;
  point({piece, from}, at);
  if (points.rows() == 0) points.append(at);
  velocity({piece, from}, direction);
  add_scaled(at, third, direction);
  points.append(at);
  point({piece, to}, at);
  velocity({piece, to}, direction);
  add_scaled(at, -third, direction);
  points.append(at);
  point({piece, to}, at);
  points.append(at);
}

Matrix Path::bezier() const {
  Matrix points(dimensions_, with_room_for((3 * pieces() + 1) * dimensions_));
  for (std::size_t piece = 0; piece < pieces(); ++piece) append_bezier(piece, -1, 1, points);
  if (closed_) assign(points[points.rows() - 1], points[0]);
  return points;
}

}  // namespace midline
