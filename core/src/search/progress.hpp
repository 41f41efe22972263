#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "data/components.hpp"
#include "midline/observer.hpp"
#include "model/curve_geometry.hpp"
#include "search/route.hpp"

namespace midline {

/// Tells the observer of each step, from the calling thread.
class Progress {
 public:
  Progress(Observer observer, const Frame& frame) : observer_(std::move(observer)), frame_(frame) {}

  /// Steps from now on belong to `stage`.
  void begin(Stage stage) { stage_ = stage; }

  /// `path` is in the coordinates of `space`, unless that is null.
  void tell(const std::string& start, const Path& path, const Components* space = nullptr) {
    if (!observer_.step) return;
    // Nobody knows how many steps a stage will take, so each covers a share of what is left of it.
    const auto [goal, pace] = stage_ == Stage::kSearch       ? std::pair(0.35, 0.02)
                              : stage_ == Stage::kSmoothness ? std::pair(0.5, 0.1)
                                                             : std::pair(0.97, 0.3);
    fraction_ += std::max(0.0, goal - fraction_) * pace;
    Matrix bezier = space == nullptr ? path.bezier() : space->lift(path.bezier());
    observer_.step({stage_, start, steps_[start]++, fraction_,
                    make_curve(std::move(bezier), path.closed(), frame_)});
  }

  /// Tells of the estimate's trail, and empties it.
  void catch_up(const std::string& start, Estimate& estimate, const Components* space = nullptr) {
    for (const Path& path : std::exchange(estimate.trail, {})) tell(start, path, space);
  }

 private:
  Observer observer_;
  const Frame& frame_;
  Stage stage_ = Stage::kSearch;
  double fraction_ = 0;
  std::map<std::string, int> steps_;
};

}  // namespace midline
