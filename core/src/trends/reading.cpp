#include "trends/reading.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "midline/error.hpp"
#include "midline/limits.hpp"

namespace midline {
namespace {

constexpr std::uint32_t kLeftOut = std::numeric_limits<std::uint32_t>::max();

/// What every layout shares: the features are read in batches of neighbouring columns.
struct Reader {
  const PlacedRows& rows;
  const Workers& workers;
  const ColumnVisitor& visit;

  /// Takes entries in any order, and with repeated rows.
  void deliver(std::size_t feature, Column column) const {
    const auto by_row = [](const Entry& a, const Entry& b) { return a.row < b.row; };
    if (!std::is_sorted(column.begin(), column.end(), by_row))
      std::stable_sort(column.begin(), column.end(), by_row);
    std::size_t kept = 0;
    for (std::size_t at = 0; at < column.size();) {
      Entry entry = column[at++];
      while (at < column.size() && column[at].row == entry.row) entry.value += column[at++].value;
      if (!(std::abs(entry.value) <= limits::kMagnitude))
        check_value(entry.value, rows.index[entry.row], feature);
      column[kept] = entry;
      kept += entry.value != 0 ? 1 : 0;
    }
    visit(feature, column.first(kept));
  }
};

[[noreturn]] void malformed(const std::string& fault) {
  throw InputError("the sparse matrix is malformed: " + fault + ". Build it again.");
}

void read_dense(MatrixView matrix, const Reader& reader) {
  // Several columns at once use the whole cache line of a row-major matrix.
  const std::size_t n = reader.rows.size();
  const std::size_t width = std::clamp<std::size_t>((1U << 21U) / n, 1, 16);
  reader.workers.run((matrix.cols() + width - 1) / width, [&](std::size_t batch) {
    const std::size_t first = batch * width;
    const std::size_t count = std::min(width, matrix.cols() - first);
    std::vector<Entry> entries(count * n);
    for (std::uint32_t i = 0; i < n; ++i) {
      for (std::size_t j = 0; j < count; ++j)
        entries[j * n + i] = {i, matrix(reader.rows.index[i], first + j)};
    }
    for (std::size_t j = 0; j < count; ++j)
      reader.deliver(first + j, Column(entries).subspan(j * n, n));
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
  for (std::uint32_t i = 0; i < reader.rows.size(); ++i) placed[reader.rows.index[i]] = i;
  reader.workers.run((matrix.cols + kWidth - 1) / kWidth, [&](std::size_t batch) {
    std::vector<Entry> entries;
    for (std::size_t j = batch * kWidth; j < std::min(matrix.cols, (batch + 1) * kWidth); ++j) {
      entries.resize(offsets[j + 1] - offsets[j]);
      std::size_t kept = 0;
      for (std::size_t at = offsets[j]; at < offsets[j + 1]; ++at) {
        const std::uint32_t row = placed[checked_index(indices[at], matrix.rows)];
        entries[kept] = {row, static_cast<double>(values[at])};
        kept += row != kLeftOut ? 1 : 0;
      }
      reader.deliver(j, Column(entries).first(kept));
    }
  });
}

/// Says where each batch of columns lies in each row of a CSR matrix, so that a batch is read
/// without scanning the others.
class BatchIndex {
 public:
  template <typename Index>
  BatchIndex(std::size_t cols, std::span<const std::size_t> offsets, std::span<const Index> indices,
             const Reader& reader)
      : rows_(reader.rows.size()) {
    // Narrow batches need little memory, but each should take a cache line or so from a row.
    constexpr std::size_t kEntriesPerRow = 8;
    const std::size_t wanted =
        std::clamp<std::size_t>(offsets.back() / offsets.size() / kEntriesPerRow, 8, 256);
    while (wanted << shift_ < cols) ++shift_;
    batches_ = ((cols - 1) >> shift_) + 1;
    ends_.resize(batches_ * rows_);
    orders_.resize(rows_);

    const Chunks chunks(rows_, offsets.back() / offsets.size());
    reader.workers.run(chunks.count(), [&](std::size_t chunk) {
      for (std::size_t i = chunks.begin(chunk); i < chunks.end(chunk); ++i) {
        const std::size_t row = reader.rows.index[i];
        add_row(i, indices.subspan(offsets[row], offsets[row + 1] - offsets[row]), cols);
      }
    });
  }

  [[nodiscard]] std::size_t batches() const { return batches_; }
  [[nodiscard]] std::size_t width() const { return std::size_t{1} << shift_; }
  [[nodiscard]] std::uint32_t begin(std::size_t batch, std::size_t row) const {
    return batch == 0 ? 0 : end(batch - 1, row);
  }
  [[nodiscard]] std::uint32_t end(std::size_t batch, std::size_t row) const {
    return ends_[batch * rows_ + row];
  }
  /// The row's entries, sorted by batch. Empty if they are in that order already.
  [[nodiscard]] std::span<const std::uint32_t> order(std::size_t row) const { return orders_[row]; }

 private:
  template <typename Index>
  void add_row(std::size_t row, std::span<const Index> indices, std::size_t cols) {
    if (indices.size() >= kLeftOut) malformed("a row has over 4 billion entries");
    std::vector<std::uint32_t> next(batches_ + 1);
    for (const Index index : indices) ++next[(checked_index(index, cols) >> shift_) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    for (std::size_t batch = 0; batch < batches_; ++batch)
      ends_[batch * rows_ + row] = next[batch + 1];
    if (std::is_sorted(indices.begin(), indices.end())) return;
    orders_[row].resize(indices.size());
    for (std::uint32_t k = 0; k < indices.size(); ++k)
      orders_[row][next[static_cast<std::size_t>(indices[k]) >> shift_]++] = k;
  }

  std::size_t rows_;
  unsigned shift_ = 0;
  std::size_t batches_ = 0;
  std::vector<std::uint32_t> ends_;
  std::vector<std::vector<std::uint32_t>> orders_;
};

template <typename Index, typename Value>
void read_by_row(const SparseView& matrix, std::span<const std::size_t> offsets,
                 std::span<const Index> indices, std::span<const Value> values,
                 const Reader& reader) {
  const BatchIndex index(matrix.cols, offsets, indices, reader);
  const std::size_t n = reader.rows.size();
  reader.workers.run(index.batches(), [&](std::size_t batch) {
    const auto for_each_entry = [&](std::size_t row, const auto& use) {
      const std::size_t start = offsets[reader.rows.index[row]];
      const auto order = index.order(row);
      for (std::uint32_t k = index.begin(batch, row), end = index.end(batch, row); k < end; ++k)
        use(start + (order.empty() ? k : order[k]));
    };
    constexpr std::size_t kRowsAhead = 4;
    const std::size_t first = batch * index.width();
    std::vector<std::vector<Entry>> columns(std::min(index.width(), matrix.cols - first));
    for (std::uint32_t i = 0; i < n; ++i) {
      // Each row's share is a jump away from the last, which the processor cannot foresee.
      if (const std::size_t next = i + 3 * kRowsAhead; next < n && !index.order(next).empty()) {
        __builtin_prefetch(index.order(next).data() + index.begin(batch, next));
        __builtin_prefetch(index.order(next).data() + index.end(batch, next));
      }
      for_each_entry(std::min(i + kRowsAhead, n - 1), [&](std::size_t at) {
        __builtin_prefetch(&indices[at]);
        __builtin_prefetch(&values[at]);
      });
      for_each_entry(i, [&](std::size_t at) {
        columns[static_cast<std::size_t>(indices[at]) - first].push_back(
            {i, static_cast<double>(values[at])});
      });
    }
    for (std::size_t j = 0; j < columns.size(); ++j) reader.deliver(first + j, columns[j]);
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

void for_each_column(const Features& features, const PlacedRows& rows, const Workers& workers,
                     const ColumnVisitor& visit) {
  const Reader reader{rows, workers, visit};
  if (const auto* dense = std::get_if<MatrixView>(&features)) {
    read_dense(*dense, reader);
  } else {
    read_sparse(std::get<SparseView>(features), reader);
  }
}

}  // namespace midline
