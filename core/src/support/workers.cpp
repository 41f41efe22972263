#include "support/workers.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <string>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "midline/limits.hpp"
#include "midline/machine.hpp"
#include "support/require.hpp"

namespace midline {

Workers::Workers(int threads, std::function<void()> poll) {
  // R must never be called from a task's thread.
  if (poll) {
    poll_ = [poll = std::move(poll), caller = std::this_thread::get_id()] {
      if (std::this_thread::get_id() == caller) poll();
    };
  }
  require(threads >= 0 && threads <= limits::kThreads, "threads",
          "must be between 1 and " + std::to_string(limits::kThreads) + ".");
  threads_ = threads == 0 ? available_resources().cores : static_cast<std::size_t>(threads);
  idle_ = std::make_shared<std::atomic<std::size_t>>(threads_ - 1);
}

bool Workers::take_idle() const {
  if (!several()) return false;
  std::size_t idle = *idle_;
  while (idle > 0 && !idle_->compare_exchange_weak(idle, idle - 1)) {
  }
  return idle > 0;
}

void Workers::run(std::size_t count, const std::function<void(std::size_t)>& task) const {
  std::atomic<std::size_t> next = 0;
  std::mutex failure_lock;
  std::exception_ptr failure;
  std::size_t failed_index = count;
  std::atomic<std::size_t> working = 1;

  const auto work = [&](bool caller) {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        if (caller) poll();
        task(index);
      } catch (...) {
        next = count;
        const std::lock_guard lock(failure_lock);
        if (index < failed_index) {
          failed_index = index;
          failure = std::current_exception();
        }
      }
    }
    // The last to finish keeps its place, for the caller to go on in.
    if (--working > 0) ++*idle_;
  };

  std::vector<std::thread> others;
  others.reserve(std::min(threads_, count));
  try {
    while (others.size() + 1 < std::min(threads_, count) && take_idle()) {
      ++working;
      others.emplace_back(work, false);
    }
  } catch (const std::system_error&) {
    // The system has no more threads to give. Those that started get the same answer.
    --working;
    ++*idle_;
  }
  work(true);
  for (std::thread& thread : others) thread.join();
  if (failure) std::rethrow_exception(failure);
}

Chunks::Chunks(std::size_t rows, std::size_t cols, std::size_t fewest_rows) : rows_(rows) {
  // A chunk must repay starting a thread, and its own copy of the sums (which grows with the
  // columns). On huge inputs it must stay short enough for Ctrl-C to be felt.
  constexpr std::size_t kFewestValues = 16384;
  constexpr std::size_t kFewestRows = 512;
  constexpr std::size_t kUsualCount = 64;
  constexpr std::size_t kMostValues = 1U << 23U;
  const std::size_t most = rows / std::max(kFewestRows, fewest_rows);
  const std::size_t worthwhile = std::min(rows * (cols + 4) / kFewestValues, most);
  count_ = std::max(std::clamp<std::size_t>(worthwhile, 1, kUsualCount),
                    std::min(rows * (cols + 4) / kMostValues, most));
}

}  // namespace midline
