// What judging a fit costs, as a share of the rest of the fit.

#include <benchmark/benchmark.h>

#include <chrono>

#include "../tests/samples.hpp"
#include "checks/judgement.hpp"
#include "midline/midline.hpp"
#include "model/curve_geometry.hpp"

namespace midline {
namespace {

template <typename Work>
double seconds(const Work& work) {
  const auto began = std::chrono::steady_clock::now();
  benchmark::DoNotOptimize(work());
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

void verdict(benchmark::State& state) {
  const Matrix points = samples::around(samples::parabola, static_cast<std::size_t>(state.range(0)),
                                        static_cast<std::size_t>(state.range(1)),
                                        static_cast<double>(state.range(2)) / 100, 1)
                            .points;
  const FitOptions options;
  const Fit found = fit(points);
  const LocalSource source(points, options, {});
  Problem problem = prepare(source, options, {});
  const Search free = free_search(problem);
  const SegmentIndex& index = found.curve.geometry().index;
  const Placement placed = place_rows(problem.drawn.points, index, problem.workers);
  const Tube tube = measure_tube(index.path(), placed);
  const Judged curve{index.path(), found.penalty, found.stop, placed, tube};
  double whole = 0;
  double judging = 0;
  for ([[maybe_unused]] auto iteration : state) {
    whole += seconds([&] { return fit(points).df; });
    judging += seconds([&] { return judge(curve, free, problem).verdict.stability; });
  }
  state.counters["added"] = judging / (whole - judging);
}

BENCHMARK(verdict)
    ->ArgNames({"rows", "columns", "noise%"})
    ->ArgsProduct({{200, 1000, 100'000}, {2, 10, 50}, {5, 30}})
    ->UseRealTime();

}  // namespace
}  // namespace midline
