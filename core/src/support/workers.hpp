#pragma once

#include <cstddef>
#include <functional>

namespace midline {

/// Runs independent tasks on threads that are joined before it returns, so `fork` is always safe.
class Workers {
 public:
  /// One thread, with no polling: for work inside another task.
  Workers() = default;
  /// 0 threads means as many as the process may use.
  Workers(int threads, std::function<void()> poll);

  /// Calls `task` with each index below `count`. The calling thread takes part, and polls between
  /// its tasks. The exception of the lowest failing index is rethrown.
  void run(std::size_t count, const std::function<void(std::size_t)>& task) const;

  void poll() const {
    if (poll_) poll_();
  }

 private:
  std::size_t threads_ = 1;
  std::function<void()> poll_;
};

/// Divides rows among tasks. It depends on the size of the data alone, so that sums taken in
/// index order have the same bits with any number of threads.
class Chunks {
 public:
  Chunks(std::size_t rows, std::size_t cols);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t begin(std::size_t chunk) const { return rows_ * chunk / count_; }
  [[nodiscard]] std::size_t end(std::size_t chunk) const { return begin(chunk + 1); }

 private:
  std::size_t rows_;
  std::size_t count_;
};

}  // namespace midline
