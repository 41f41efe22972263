#pragma once

#include <functional>
#include <optional>

#include "data/globe.hpp"
#include "midline/fit.hpp"
#include "model/on_globe.hpp"

namespace midline {

/// Rows as the solver sees them: on a map if there is a chart, and otherwise as they are.
class Mapped {
 public:
  Mapped(const Rows& rows, const std::optional<Chart>& given, int threads,
         const std::function<void()>& poll);
  Mapped(const Mapped&) = delete;
  Mapped& operator=(const Mapped&) = delete;

  std::optional<Chart> chart;
  MatrixView points;

 private:
  Matrix converted_;
};

/// A chart for these rows, if their columns are degrees.
std::optional<Chart> chart_for(const Rows& rows, const std::optional<LonLat>& lonlat);

/// The options with their pins and starts on the map.
FitOptions mapped_options(FitOptions options, const std::optional<Chart>& chart,
                          std::size_t columns);

/// An observer of steps on the map, which hands them on as curves on the globe.
Observer mapped_observer(Observer observer, const std::optional<Chart>& chart);

}  // namespace midline
