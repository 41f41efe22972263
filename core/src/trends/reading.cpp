#include "trends/reading.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <mutex>
#include <numeric>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "midline/error.hpp"
#include "midline/limits.hpp"
#include "trends/rows.hpp"

namespace midline {
namespace {

/// What every layout shares: the features are read in batches of neighbouring columns.
struct Reader {
  std::span<const std::size_t> rows;
  std::span<const std::size_t> columns;
  const Workers& workers;
  const ColumnVisitor& visit;

  /// Takes entries in any order, and with repeated rows.
  void deliver(std::size_t place, Column column, Room& room) const {
    const auto by_row = [](const Entry& a, const Entry& b) { return a.row < b.row; };
    if (!std::is_sorted(column.begin(), column.end(), by_row))
      std::stable_sort(column.begin(), column.end(), by_row);
    std::size_t kept = 0;
    for (std::size_t at = 0; at < column.size();) {
      Entry entry = column[at++];
      while (at < column.size() && column[at].row == entry.row) entry.value += column[at++].value;
      if (!(std::abs(entry.value) <= limits::kMagnitude))
        check_value(entry.value, entry.row, columns[place]);
      column[kept] = entry;
      kept += entry.value != 0 ? 1 : 0;
    }
    visit(place, column.first(kept), room);
  }
};

[[noreturn]] void malformed(const std::string& fault) {
  throw InputError("the sparse matrix is malformed: " + fault + ". Build it again.");
}

void read_dense(MatrixView matrix, const Reader& reader) {
  // Several columns at once use the whole cache line of a row-major matrix.
  const std::size_t n = reader.rows.size();
  const std::size_t width = std::clamp<std::size_t>((1U << 21U) / n, 1, 16);
  reader.workers.run((reader.columns.size() + width - 1) / width, [&](std::size_t batch) {
    const std::size_t first = batch * width;
    const std::size_t count = std::min(width, reader.columns.size() - first);
    std::vector<Entry> entries(count * n);
    Room room;
    for (std::size_t i = 0; i < n; ++i) {
      const auto row = static_cast<std::uint32_t>(reader.rows[i]);
      for (std::size_t j = 0; j < count; ++j)
        entries[j * n + i] = {row, matrix(row, reader.columns[first + j])};
    }
    for (std::size_t j = 0; j < count; ++j)
      reader.deliver(first + j, Column(entries).subspan(j * n, n), room);
  });
}

std::vector<std::size_t> checked_offsets(const SparseView& matrix) {
  const auto size_of = [](const auto& values) { return values.size(); };
  auto offsets = std::visit(
      [](const auto& given) { return std::vector<std::size_t>(given.begin(), given.end()); },
      matrix.offsets);
  if (offsets.size() != (matrix.by_row ? matrix.rows : matrix.cols) + 1)
    malformed("its offsets do not match its shape");
  if (!std::is_sorted(offsets.begin(), offsets.end())) malformed("its offsets fall");
  if (offsets.back() >
      std::min(std::visit(size_of, matrix.indices), std::visit(size_of, matrix.values)))
    malformed("it has fewer entries than its offsets say");
  return offsets;
}

template <typename Index>
std::size_t checked_index(Index index, std::size_t count) {
  if (static_cast<std::size_t>(index) >= count) malformed("an index lies outside its shape");
  return static_cast<std::size_t>(index);
}

template <typename Index, typename Value>
void read_by_column(const SparseView& matrix, std::span<const std::size_t> offsets,
                    std::span<const Index> indices, std::span<const Value> values,
                    const Reader& reader) {
  constexpr std::size_t kWidth = 32;
  std::vector<std::uint32_t> placed(matrix.rows, kLeftOut);
  for (const std::size_t row : reader.rows) placed[row] = static_cast<std::uint32_t>(row);
  const std::size_t count = reader.columns.size();
  reader.workers.run((count + kWidth - 1) / kWidth, [&](std::size_t batch) {
    std::vector<Entry> entries;
    Room room;
    for (std::size_t k = batch * kWidth; k < std::min(count, (batch + 1) * kWidth); ++k) {
      const std::size_t j = reader.columns[k];
      entries.resize(offsets[j + 1] - offsets[j]);
      std::size_t kept = 0;
      for (std::size_t at = offsets[j]; at < offsets[j + 1]; ++at) {
        const std::uint32_t row = placed[checked_index(indices[at], matrix.rows)];
        entries[kept] = {row, static_cast<double>(values[at])};
        kept += row != kLeftOut ? 1 : 0;
      }
      reader.deliver(k, Column(entries).first(kept), room);
    }
  });
}

/// The placed rows of a CSR matrix, cut into batches of columns, so that one batch is read without
/// scanning the others.
template <typename Index, typename Value>
class Batches {
 public:
  struct Entries {
    std::span<const Index> indices;
    std::span<const Value> values;
  };

  Batches(std::size_t cols, std::span<const std::size_t> offsets, Entries all, const Reader& reader)
      : rows_(reader.rows.size()), copies_(rows_.size()) {
    // Narrow batches need little memory, but each should take a cache line or so from a row.
    constexpr std::size_t kEntriesPerRow = 12;
    const std::size_t per_row = offsets.back() / offsets.size();
    const std::size_t wanted = std::clamp<std::size_t>(per_row / kEntriesPerRow, 8, 256);
    while (wanted << shift_ < cols) ++shift_;
    count_ = ((cols - 1) >> shift_) + 1;
    cuts_.resize((count_ + 1) * rows_.size());

    const Chunks chunks(rows_.size(), per_row);
    reader.workers.run(chunks.count(), [&](std::size_t chunk) {
      for (std::size_t i = chunks.begin(chunk); i < chunks.end(chunk); ++i) {
        const std::size_t start = offsets[reader.rows[i]];
        const std::size_t size = offsets[reader.rows[i] + 1] - start;
        rows_[i] = {all.indices.subspan(start, size), all.values.subspan(start, size)};
        cut(i, cols);
      }
    });
  }

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t width() const { return std::size_t{1} << shift_; }
  [[nodiscard]] Entries of(std::size_t batch, std::size_t row) const {
    const std::size_t start = cuts_[batch * rows_.size() + row];
    const std::size_t size = cuts_[(batch + 1) * rows_.size() + row] - start;
    return {rows_[row].indices.subspan(start, size), rows_[row].values.subspan(start, size)};
  }

 private:
  void cut(std::size_t row, std::size_t cols) {
    const auto [indices, values] = rows_[row];
    if (indices.size() >= kLeftOut) malformed("a row has over 4 billion entries");
    std::vector<std::uint32_t> next(count_ + 1);
    for (const Index index : indices) ++next[(checked_index(index, cols) >> shift_) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (std::size_t batch = 0; batch <= count_; ++batch)
      cuts_[batch * rows_.size() + row] = next[batch];
    if (std::is_sorted(indices.begin(), indices.end())) return;

    // Picking a batch out of an unsorted row would miss the cache at every entry.
    auto& [own_indices, own_values] = copies_[row];
    own_indices.resize(indices.size());
    own_values.resize(indices.size());
    for (std::size_t k = 0; k < indices.size(); ++k) {
      const std::size_t to = next[static_cast<std::size_t>(indices[k]) >> shift_]++;
      own_indices[to] = indices[k];
      own_values[to] = values[k];
    }
    rows_[row] = {own_indices, own_values};
  }

  std::vector<Entries> rows_;
  std::vector<std::pair<std::vector<Index>, std::vector<Value>>> copies_;
  unsigned shift_ = 0;
  std::size_t count_ = 0;
  std::vector<std::uint32_t> cuts_;
};

/// Empty columns that keep their memory from one batch to the next. Getting it anew from the system
/// took as long as filling it.
class ColumnPool {
 public:
  using Columns = std::vector<std::vector<Entry>>;

  Columns take(std::size_t count) {
    const std::lock_guard lock(lock_);
    if (spare_.empty()) return Columns(count);
    Columns columns = std::move(spare_.back());
    spare_.pop_back();
    return columns;
  }

  void give_back(Columns columns) {
    for (std::vector<Entry>& column : columns) {
      // Or in time every column would keep room for the fullest.
      if (column.capacity() > 4 * column.size()) column = std::vector<Entry>();
      column.clear();
    }
    const std::lock_guard lock(lock_);
    spare_.push_back(std::move(columns));
  }

 private:
  std::mutex lock_;
  std::vector<Columns> spare_;
};

template <typename Index, typename Value>
void read_by_row(const SparseView& matrix, std::span<const std::size_t> offsets,
                 std::span<const Index> indices, std::span<const Value> values,
                 const Reader& reader) {
  const Batches<Index, Value> batches(matrix.cols, offsets, {indices, values}, reader);
  const std::size_t n = reader.rows.size();
  ColumnPool pool;
  reader.workers.run(batches.count(), [&](std::size_t batch) {
    const std::size_t first = batch * batches.width();
    const auto place_of = [&](std::size_t column) {
      return static_cast<std::size_t>(std::ranges::lower_bound(reader.columns, column) -
                                      reader.columns.begin());
    };
    const std::size_t begin = place_of(first);
    const std::size_t end = place_of(first + batches.width());
    if (begin == end) return;
    ColumnPool::Columns columns = pool.take(batches.width());
    for (std::size_t i = 0; i < n; ++i) {
      // Each row's share is a jump away from the last, which the processor cannot foresee.
      const auto ahead = batches.of(batch, std::min(i + kLookAhead, n - 1));
      for (const std::size_t at : {std::size_t{0}, ahead.indices.size()}) {
        __builtin_prefetch(ahead.indices.data() + at);
        __builtin_prefetch(ahead.values.data() + at);
      }
      const auto row = batches.of(batch, i);
      for (std::size_t k = 0; k < row.indices.size(); ++k) {
        Entry& entry = columns[static_cast<std::size_t>(row.indices[k]) - first].emplace_back();
        entry.row = static_cast<std::uint32_t>(reader.rows[i]);
        entry.value = static_cast<double>(row.values[k]);
        __builtin_prefetch(&entry + 8, 1);  // nor can it follow so many columns being written
      }
    }
    Room room;
    for (std::size_t k = begin; k < end; ++k)
      reader.deliver(k, columns[reader.columns[k] - first], room);
    pool.give_back(std::move(columns));
  });
}

template <typename Index, typename Value>
void visit_rows(std::span<const std::size_t> offsets, std::span<const Index> indices,
                std::span<const Value> values, bool by_row, std::span<RowTotal> totals,
                const Workers& workers) {
  // Columns share their rows, so they take their turns.
  const std::size_t lines = offsets.size() - 1;
  const Chunks chunks(lines, offsets.back() / offsets.size(), by_row ? 0 : lines);
  workers.run(chunks.count(), [&](std::size_t chunk) {
    for (std::size_t line = chunks.begin(chunk); line < chunks.end(chunk); ++line) {
      for (std::size_t at = offsets[line]; at < offsets[line + 1]; ++at) {
        totals[by_row ? line : checked_index(indices[at], totals.size())].add(
            static_cast<double>(values[at]));
      }
    }
  });
}

void read_sparse(const SparseView& matrix, const Reader& reader) {
  const std::vector<std::size_t> offsets = checked_offsets(matrix);
  std::visit(
      [&](auto indices, auto values) {
        if (matrix.by_row) {
          read_by_row(matrix, offsets, indices, values, reader);
        } else {
          read_by_column(matrix, offsets, indices, values, reader);
        }
      },
      matrix.indices, matrix.values);
}

}  // namespace

std::vector<RowTotal> row_totals(const Features& features, const Workers& workers) {
  const Dimensions shape = shape_of(features);
  std::vector<RowTotal> totals(shape.rows);
  if (const auto* sparse = std::get_if<SparseView>(&features)) {
    const std::vector<std::size_t> offsets = checked_offsets(*sparse);
    std::visit(
        [&](auto indices, auto values) {
          visit_rows(offsets, indices, values, sparse->by_row, totals, workers);
        },
        sparse->indices, sparse->values);
    return totals;
  }
  const auto& dense = std::get<MatrixView>(features);
  const Chunks chunks(shape.rows, shape.cols);
  workers.run(chunks.count(), [&](std::size_t chunk) {
    for (std::size_t i = chunks.begin(chunk); i < chunks.end(chunk); ++i) {
      for (std::size_t j = 0; j < shape.cols; ++j) totals[i].add(dense(i, j));
    }
  });
  return totals;
}

Dimensions shape_of(const Features& features) {
  if (const auto* dense = std::get_if<MatrixView>(&features)) return {dense->rows(), dense->cols()};
  return {std::get<SparseView>(features).rows, std::get<SparseView>(features).cols};
}

void for_each_column(const Features& features, std::span<const std::size_t> rows,
                     std::span<const std::size_t> columns, const Workers& workers,
                     const ColumnVisitor& visit) {
  const Reader reader{rows, columns, workers, visit};
  if (const auto* dense = std::get_if<MatrixView>(&features)) {
    read_dense(*dense, reader);
  } else {
    read_sparse(std::get<SparseView>(features), reader);
  }
}

}  // namespace midline
