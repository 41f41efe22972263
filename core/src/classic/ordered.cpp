#include "classic/ordered.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "classic/model.hpp"
#include "data/blocks.hpp"
#include "geometry/projector.hpp"
#include "midline/error.hpp"
#include "support/numeric.hpp"

namespace midline::classic {
namespace {

constexpr std::size_t kBlock = 256;

void reshape(Matrix& matrix, const Matrix& like) {
  if (matrix.rows() != like.rows() || matrix.cols() != like.cols())
    matrix = Matrix(like.rows(), like.cols());
}

/// Copies the keys and their indices into bands of equal width, and returns where each band begins
/// and the last ends. A band fits in the cache, and can be sorted while the others are.
std::vector<std::size_t> deal(std::span<const double> keys, std::span<double> dealt,
                              std::span<std::size_t> from, const Workers& workers) {
  const std::size_t bands = std::min<std::size_t>(1 + keys.size() / 4096, 1024);
  double low = kInfinity;
  double high = -kInfinity;
  for (const double key : keys) {
    low = std::min(low, key);
    high = std::max(high, key);
  }
  const double per_unit = real(bands) / (high - low);
  const auto band = [&](double key) { return cell((key - low) * per_unit, bands); };

  const Chunks chunks(keys.size(), 1);
  std::vector<std::size_t> next(chunks.count() * bands);
  workers.run(chunks.count(), [&](std::size_t chunk) {
    const std::size_t end = chunks.end(chunk);
    for (std::size_t i = chunks.begin(chunk); i < end; ++i) ++next[chunk * bands + band(keys[i])];
  });
  std::vector<std::size_t> starts(bands + 1);
  for (std::size_t b = 0, total = 0; b < bands; starts[++b] = total) {
    for (std::size_t chunk = 0; chunk < chunks.count(); ++chunk)
      total += std::exchange(next[chunk * bands + b], total);
  }
  workers.run(chunks.count(), [&](std::size_t chunk) {
    const std::size_t end = chunks.end(chunk);
    for (std::size_t i = chunks.begin(chunk); i < end; ++i) {
      const std::size_t to = next[chunk * bands + band(keys[i])]++;
      dealt[to] = keys[i];
      from[to] = i;
    }
  });
  return starts;
}

}  // namespace

void Ordered::sort_by(std::span<const double> keys, const Workers& workers) {
  place.resize(size());
  from_.resize(size());
  spare_row_.resize(size());
  reshape(spare_x_, x);
  const std::vector<std::size_t> starts = deal(keys, place, from_, workers);
  const std::size_t bands = starts.size() - 1;
  const std::size_t tasks = std::min(Chunks(size(), x.cols()).count(), bands);
  workers.run(tasks, [&](std::size_t task) {
    for (std::size_t b = bands * task / tasks; b < bands * (task + 1) / tasks; ++b)
      sort_band(starts[b], starts[b + 1], keys);
  });
  std::swap(row, spare_row_);
  std::swap(x, spare_x_);
}

void Ordered::sort_band(std::size_t begin, std::size_t end, std::span<const double> keys) {
  std::vector<std::size_t> order = sorted_order({place.data() + begin, end - begin});
  for (std::size_t& index : order) index = from_[begin + index];
  for (std::size_t i = begin; i < end; ++i) {
    from_[i] = order[i - begin];
    place[i] = keys[from_[i]];
  }
  for (std::size_t first = begin, last = 0; first < end; first = last) {
    last = first + 1;
    while (last < end && place[last] == place[first]) ++last;
    if (last - first == 1) continue;
    std::sort(from_.data() + first, from_.data() + last,
              [&](std::size_t a, std::size_t b) { return row[a] < row[b]; });
  }
  const std::size_t d = x.cols();
  const double* const source = x.values().data();
  double* const target = spare_x_.values().data();
  for (std::size_t i = begin; i < end; ++i) {
    spare_row_[i] = row[from_[i]];
    for (std::size_t j = 0; j < d; ++j) target[i * d + j] = source[from_[i] * d + j];
  }
}

void Ordered::project(const Model& curve, const Workers& workers) {
  const SegmentIndex index(path_of(curve));
  const Path& path = index.path();
  const std::size_t d = x.cols();
  found_.resize(size());
  keys_.resize(size());
  for_parts(size(), d, workers, [&](std::size_t begin, std::size_t end) {
    Projector projector(index);
    std::vector<double> block;
    for (std::size_t first = begin; first < end; first += kBlock) {
      const std::size_t count = std::min(kBlock, end - first);
      block.assign(x[first].data(), x[first].data() + count * d);
      projector.project(block, {&found_[first], count});
      for (std::size_t i = first; i < first + count; ++i) {
        const Place at = found_[i].place;
        keys_[i] = curve.degree == 1 ? path.rough_position(at) : real(at.piece) + (at.tau + 1) / 2;
      }
    }
  });

  sort_by(keys_, workers);
  reshape(feet, x);
  dist_ind.resize(size());
  for_parts(size(), d, workers, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      path.point(found_[from_[i]].place, feet[i]);
      dist_ind[i] = found_[from_[i]].squared_distance;
    }
  });
  dist = sum(dist_ind);
}

void Ordered::measure_chords() {
  lambda.resize(size());
  double total = 0;
  for (std::size_t i = 0; i < size(); ++i) {
    if (i > 0 && place[i] > place[i - 1])
      total += std::sqrt(squared_distance(feet[i], feet[i - 1]));
    lambda[i] = total;
  }
}

std::vector<double> Ordered::unsorted(std::span<const double> values) const {
  std::vector<double> result(total_rows, kNaN);
  for (std::size_t i = 0; i < size(); ++i) result[row[i]] = values[i];
  return result;
}

Projection Ordered::projection(const Workers& workers) const {
  Projection result{.s = Matrix(total_rows, x.cols()),
                    .ord = row,
                    .lambda = std::vector<double>(total_rows, kNaN),
                    .dist_ind = std::vector<double>(total_rows, kNaN),
                    .dist = dist};
  for_parts(size(), x.cols(), workers, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      for (std::size_t j = 0; j < x.cols(); ++j) result.s[row[i]][j] = feet[i][j] + centre[j];
      result.lambda[row[i]] = lambda[i];
      result.dist_ind[row[i]] = dist_ind[i];
    }
  });
  for (std::size_t i = 0; i < total_rows && result.ord.size() < total_rows; ++i) {
    if (!std::isnan(result.lambda[i])) continue;
    result.ord.push_back(i);
    std::fill_n(result.s[i].data(), x.cols(), kNaN);
  }
  return result;
}

Ordered complete_rows(MatrixView x, std::vector<double> centre, const Workers& workers) {
  const Rows source{.points = x, .missing = Missing::kDrop};
  check_rows(source);
  if (x.rows() == 0) throw InputError("'x' must contain at least one row.");
  const Frame frame{centre, std::vector<double>(x.cols(), 1.0)};
  Ordered rows;
  rows.total_rows = x.rows();
  rows.centre = std::move(centre);
  rows.x = Matrix(x.rows(), x.cols());
  for_parts(x.rows(), x.cols(), workers, [&](std::size_t begin, std::size_t end) {
    for (Blocks blocks(source, &frame, begin, end); blocks.next();)
      assign(rows.x.values().subspan(blocks.first() * x.cols()), blocks.values());
  });
  rows.row.reserve(x.rows());
  for (std::size_t i = 0; i < x.rows(); ++i) {
    if (!std::isnan(rows.x[i][0])) rows.row.push_back(i);
  }
  if (rows.size() < x.rows()) rows.x = select_rows(rows.x, rows.row);
  return rows;
}

Ordered centred_rows(MatrixView x, const Workers& workers) {
  Ordered rows = complete_rows(x, std::vector<double>(x.cols()), workers);
  for (std::size_t i = 0; i < x.rows() && rows.size() < x.rows(); ++i) {
    for (std::size_t j = 0; j < x.cols(); ++j) {
      if (!std::isnan(x(i, j))) continue;
      throw InputError(
          Fault{"missing_value", "", "missing or infinite values in inputs are not allowed.",
                "Fill the value in, or remove the row."},
          i, j);
    }
  }
  // Summing differences from one row keeps the digits of a mean under a large offset.
  for (std::size_t i = 0; i < x.rows(); ++i) {
    for (std::size_t j = 0; j < x.cols(); ++j) rows.centre[j] += rows.x[i][j] - rows.x[0][j];
  }
  scale_by(rows.centre, 1 / real(x.rows()));
  add_scaled(rows.centre, 1, rows.x[0]);
  rows.x = shifted(std::move(rows.x), -1, rows.centre);
  return rows;
}

Matrix shifted(Matrix rows, double factor, std::span<const double> offset) {
  for (std::size_t i = 0; i < rows.rows(); ++i) add_scaled(rows[i], factor, offset);
  return rows;
}

}  // namespace midline::classic
