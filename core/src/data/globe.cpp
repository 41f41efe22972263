#include "data/globe.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/numeric.hpp"
#include "support/require.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

using Vector = Globe::Vector;

/// WGS 84: the equator's radius, the square of the poles' over it, and the mean radius.
constexpr double kEquator = 6'378'137;
constexpr double kSquashed = (1 - 1 / 298.257223563) * (1 - 1 / 298.257223563);
constexpr double kRadius = 6'371'008.8;
constexpr double kDegree = std::numbers::pi / 180;

Vector normal_at(double longitude, double latitude) {
  const double across = std::cos(latitude * kDegree);
  return {across * std::cos(longitude * kDegree), across * std::sin(longitude * kDegree),
          std::sin(latitude * kDegree)};
}

double longitude_of(const Vector& normal) { return std::atan2(normal[1], normal[0]) / kDegree; }

double latitude_of(const Vector& normal) {
  return std::atan2(normal[2], std::hypot(normal[0], normal[1])) / kDegree;
}

Vector on_ellipsoid(const Vector& normal) {
  const double reach = kEquator / std::sqrt(1 - (1 - kSquashed) * square(normal[2]));
  return {reach * normal[0], reach * normal[1], reach * kSquashed * normal[2]};
}

void check_columns(LonLat columns, std::size_t count) {
  require(std::max(columns.longitude, columns.latitude) < count &&
              columns.longitude != columns.latitude,
          "lonlat", "needs a column of longitudes and another of latitudes.");
}

void check_degrees(double value, double most, const char* what, std::size_t row,
                   std::size_t column) {
  if (!(std::abs(value) > most)) return;
  throw InputError(
      Fault{"not_degrees", "",
            brief(value, 7) + " is no " + what + ", which is at most " + brief(most) +
                " degrees either way.",
            "Correct it, see that longitude and latitude are not swapped, or turn lonlat off."},
      row, column);
}

/// The cosine of the angle within which all but a few strays lie.
double nearness(const Matrix& normals, const Vector& centre) {
  std::vector<double> cosines(normals.rows());
  for (std::size_t i = 0; i < cosines.size(); ++i) cosines[i] = dot(normals[i], centre);
  return quantile(cosines, 0.02);
}

}  // namespace

Globe::Globe(const Chart& chart, std::size_t columns)
    : columns_(chart.columns),
      up_(normal_at(chart.longitude, chart.latitude)),
      east_(normal_at(chart.longitude + 90, 0)),
      north_(cross(up_, east_)) {
  check_columns(columns_, columns);
  require(std::abs(chart.longitude) <= 360 && std::abs(chart.latitude) <= 90,
          "a chart's centre must be a longitude and a latitude.");
  for (std::size_t j = 0; j < columns; ++j) {
    if (j != columns_.longitude && j != columns_.latitude) others_.push_back(j);
  }
}

template <typename Place>
Matrix Globe::converted(const Rows& rows, std::size_t leading, const Workers& workers,
                        const Place& place) const {
  check_rows(rows);
  check_memory(rows.size(), 8 * real(leading + others_.size()) + 33);
  Matrix result(rows.size(), leading + others_.size());
  const Chunks chunks(rows.size(), rows.points.cols());
  workers.run(chunks.count(), [&](std::size_t chunk) {
    for (Blocks blocks(rows, nullptr, chunks.begin(chunk), chunks.end(chunk)); blocks.next();) {
      for (std::size_t i = 0, row = blocks.first(); i < blocks.count(); ++i, ++row) {
        const Point given = blocks.row(i);
        check_degrees(given[columns_.latitude], 90, "latitude", row, columns_.latitude);
        check_degrees(given[columns_.longitude], 360, "longitude", row, columns_.longitude);
        assign(result[row], place(normal_at(given[columns_.longitude], given[columns_.latitude])));
        if (std::isnan(given[columns_.longitude]))
          std::ranges::fill(result[row].first(leading), kNaN);
        for (std::size_t k = 0; k < others_.size(); ++k)
          result[row][leading + k] = given[others_[k]];
      }
    }
  });
  return result;
}

Matrix Globe::on_map(const Rows& rows, const Workers& workers) const {
  return converted(rows, 2, workers, [&](const Vector& normal) {
    const double factor = 2 * kRadius / std::max(1 + dot(normal, up_), 1e-12);
    return std::array{factor * dot(normal, east_), factor * dot(normal, north_)};
  });
}

Matrix Globe::in_space(const Rows& rows, const Workers& workers) const {
  return converted(rows, 3, workers, on_ellipsoid);
}

std::vector<double> Globe::map_to_space(Point point) const {
  Vector normal{};
  add_scaled(normal, point[0] / kRadius, east_);
  add_scaled(normal, point[1] / kRadius, north_);
  add_scaled(normal, 1 - dot(normal, normal) / 4, up_);
  normalise(normal);
  std::vector<double> result(point.size() + 1);
  assign(std::span(result).subspan(1), point);
  assign(result, on_ellipsoid(normal));
  return result;
}

Vector Globe::up(Point point) {
  Vector normal = {point[0], point[1], point[2] / kSquashed};
  normalise(normal);
  return normal;
}

void Globe::space_to_degrees(Point point, std::span<double> out) const {
  const Vector normal = up(point);
  out[columns_.longitude] = longitude_of(normal);
  out[columns_.latitude] = latitude_of(normal);
  for (std::size_t k = 0; k < others_.size(); ++k) out[others_[k]] = point[3 + k];
}

void Globe::direction_on_ground(Point point, Point direction, std::span<double> out) const {
  const Vector normal = up(point);
  const Vector east = normal_at(longitude_of(normal) + 90, 0);
  out[columns_.longitude] = dot(east, direction);
  out[columns_.latitude] = dot(cross(normal, east), direction);
  for (std::size_t k = 0; k < others_.size(); ++k) out[others_[k]] = direction[3 + k];
}

std::vector<std::size_t> rows_for_chart(std::size_t rows) {
  std::vector<std::size_t> chosen(std::min<std::size_t>(rows, 1000));
  for (std::size_t k = 0; k < chosen.size(); ++k) chosen[k] = k * rows / chosen.size();
  return chosen;
}

Chart choose_chart(const Matrix& rows, LonLat columns) {
  check_columns(columns, rows.cols());
  Matrix normals;
  Vector centre{};
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    const Vector normal = normal_at(rows[i][columns.longitude], rows[i][columns.latitude]);
    if (std::isnan(normal[0])) continue;
    normals.append(normal);
    add_scaled(centre, 1, normal);
  }
  normalise(centre);
  // The mean will not do for rows that go round the world, as it may face some of them.
  constexpr int kStep = 15;
  if (normals.rows() > 0 && nearness(normals, centre) < 0.5) {
    for (int latitude = -90; latitude <= 90; latitude += kStep) {
      for (int longitude = -180; longitude < 180; longitude += kStep) {
        const Vector other = normal_at(longitude, latitude);
        if (nearness(normals, other) > nearness(normals, centre)) centre = other;
      }
    }
  }
  return {columns, std::round(longitude_of(centre)), std::round(latitude_of(centre))};
}

}  // namespace midline
