#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace midline {

/// Runs independent tasks on threads that are joined before it returns, so `fork` is always safe.
class Workers {
 public:
  /// One thread, with no polling: for work inside another task.
  Workers() = default;
  /// 0 threads means as many as the process may use.
  Workers(int threads, std::function<void()> poll);

  /// Calls `task` with each index below `count`. The calling thread takes part, and polls between
  /// its tasks. The exception of the lowest failing index is rethrown. A task may use these workers
  /// too, and gets those that are idle: no more work at once than were asked for.
  void run(std::size_t count, const std::function<void(std::size_t)>& task) const;

  /// The results of `task` for each index below `count`, in order.
  template <typename Task>
  [[nodiscard]] auto map(std::size_t count, const Task& task) const {
    using Result = std::invoke_result_t<Task, std::size_t>;
    std::vector<std::optional<Result>> slots(count);
    run(count, [&](std::size_t index) { slots[index].emplace(task(index)); });
    std::vector<Result> results;
    results.reserve(count);
    for (std::optional<Result>& slot : slots) results.push_back(std::move(*slot));
    return results;
  }

  [[nodiscard]] bool several() const { return threads_ > 1; }

  void poll() const {
    if (poll_) poll_();
  }

 private:
  [[nodiscard]] bool take_idle() const;

  std::size_t threads_ = 1;
  std::function<void()> poll_;
  /// How many more threads may start. Copies share it.
  std::shared_ptr<std::atomic<std::size_t>> idle_;
};

/// Divides rows among tasks. It depends on the size of the data alone, so that sums taken in
/// index order have the same bits with any number of threads.
class Chunks {
 public:
  /// Each chunk gets at least `fewest_rows`, if there are as many.
  Chunks(std::size_t rows, std::size_t cols, std::size_t fewest_rows = 0);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t begin(std::size_t chunk) const { return rows_ * chunk / count_; }
  [[nodiscard]] std::size_t end(std::size_t chunk) const { return begin(chunk + 1); }

 private:
  std::size_t rows_;
  std::size_t count_;
};

}  // namespace midline
