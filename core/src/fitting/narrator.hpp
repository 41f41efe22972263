#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "data/components.hpp"
#include "data/frame.hpp"
#include "fitting/trial.hpp"
#include "midline/observer.hpp"

namespace midline {

/// A curve in the data's units, from cubic Bezier points in `frame`.
inline Curve make_curve(Matrix bezier, bool closed, const Frame& frame,
                        std::vector<double> cutoff = {}) {
  return Curve({3, closed, std::move(bezier), frame.centre, frame.scale, std::move(cutoff)});
}

/// Tells the observer of each step, from the calling thread.
class Narrator {
 public:
  Narrator(Observer observer, const Frame& frame) : observer_(std::move(observer)), frame_(frame) {}

  [[nodiscard]] bool listening() const { return static_cast<bool>(observer_.step); }

  /// Steps from now on belong to `stage`, and bring the work this far.
  void begin(Stage stage, double fraction) {
    stage_ = stage;
    goal_ = fraction;
  }

  /// `path` is in the coordinates of `space`, unless that is null.
  void tell(const std::string& start, const Path& path, const Components* space = nullptr) {
    if (!listening()) return;
    fraction_ += std::max(0.0, goal_ - fraction_) * (stage_ == Stage::kDescent ? 0.3 : 0.03);
    Matrix bezier = space == nullptr ? path.bezier() : space->lift(path.bezier());
    observer_.step({stage_, start, steps_[start]++, fraction_,
                    make_curve(std::move(bezier), path.closed(), frame_)});
  }

  void catch_up(Trial& trial, const Components* space = nullptr) {
    for (const Path& path : std::exchange(trial.unseen, {})) tell(trial.name, path, space);
  }

 private:
  Observer observer_;
  const Frame& frame_;
  Stage stage_ = Stage::kSearch;
  double goal_ = 0;
  double fraction_ = 0;
  std::map<std::string, int> steps_;
};

}  // namespace midline
