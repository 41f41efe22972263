#include "mapped.hpp"

#include <utility>

#include "support/require.hpp"

namespace midline {

Mapped::Mapped(const Rows& rows, const std::optional<Chart>& given, int threads,
               const std::function<void()>& poll)
    : chart(given), points(rows.points) {
  if (!given) return;
  converted_ = Globe(*given, points.cols()).on_map(rows, {threads, poll});
  points = converted_;
}

std::optional<Chart> chart_for(const Rows& rows, const std::optional<LonLat>& lonlat) {
  if (!lonlat) return std::nullopt;
  check_rows(rows);
  std::vector<std::size_t> chosen = rows_for_chart(rows.size());
  std::erase_if(chosen, [&](std::size_t row) { return rows.weight(row) == 0; });
  return choose_chart(rows.select(chosen), *lonlat);
}

FitOptions mapped_options(FitOptions options, const std::optional<Chart>& chart,
                          std::size_t columns) {
  if (!chart) return options;
  require(!options.standardize, "standardize",
          "would stretch the globe, where both columns are in metres. Leave it or lonlat out.");
  options.lonlat = chart->columns;
  const Globe globe(*chart, columns);
  // What has the wrong size is left for the usual checks.
  const auto mapped = [&](const Matrix& points, const std::string& option) {
    try {
      return points.cols() == columns ? globe.on_map({points}) : points;
    } catch (const InputError& error) {
      throw InputError(Fault{"option", option, "is not on the globe: " + error.fault().statement});
    }
  };
  for (const auto& [pin, name] :
       {std::pair{&options.pin_start, "pin_start"}, std::pair{&options.pin_end, "pin_end"}}) {
    const Matrix point = mapped({pin->size(), *pin}, name);
    assign(*pin, point.values());
  }
  for (Start& start : options.starts) {
    if (auto* vertices = std::get_if<Matrix>(&start)) *vertices = mapped(*vertices, "starts");
  }
  return options;
}

Observer mapped_observer(Observer observer, const std::optional<Chart>& chart) {
  if (!chart || !observer.step) return observer;
  return {[chart, tell = std::move(observer.step)](Step step) {
            step.curve = with_chart(step.curve, chart);
            tell(step);
          },
          std::move(observer.poll)};
}

}  // namespace midline
