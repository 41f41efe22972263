// The cost of each row in the inner loops, beside one plain read of the same matrix.

#include <benchmark/benchmark.h>

#include "../tests/samples.hpp"
#include "geometry/projector.hpp"
#include "midline/midline.hpp"
#include "model/curve_geometry.hpp"

namespace midline {
namespace {

constexpr std::size_t kRows = 100'000;

Matrix cloud(const benchmark::State& state) {
  const auto shape = state.range(1) == 0 ? samples::parabola : samples::spiral;
  return samples::around(shape, kRows, static_cast<std::size_t>(state.range(0)), 0.05, 1).points;
}

template <typename Work>
void time_rows(benchmark::State& state, Work work) {
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(work());
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(kRows));
}

void plain_read(benchmark::State& state) {
  const Matrix points = cloud(state);
  time_rows(state, [&] { return std::reduce(points.values().begin(), points.values().end()); });
}

void projection(benchmark::State& state) {
  const Kernels& variant = state.range(2) == 0 ? portable_kernels() : kernels();
  state.SetLabel(variant.name);
  const Matrix points = cloud(state);
  const Curve curve = fit(points).curve;
  Projector projector(curve.geometry().index, variant);
  std::vector<Foot> feet(100);
  Matrix block(feet.size(), points.cols());
  time_rows(state, [&] {
    for (std::size_t first = 0; first < kRows; first += feet.size()) {
      MatrixView(points).read(first, block.values());
      curve.geometry().frame.enter(block.values());
      projector.project(block.values(), feet);
    }
    return feet[0].squared_distance;
  });
}

void whole_fit(benchmark::State& state) {
  const Matrix points = cloud(state);
  time_rows(state, [&] { return fit(points).df; });
}

BENCHMARK(plain_read)->ArgNames({"columns", "spiral"})->ArgsProduct({{2, 10, 50}, {0}});
BENCHMARK(projection)
    ->ArgNames({"columns", "spiral", "simd"})
    ->ArgsProduct({{2, 10, 50}, {0, 1}, {0, 1}});
BENCHMARK(whole_fit)
    ->ArgNames({"columns", "spiral"})
    ->ArgsProduct({{2, 10, 50}, {0, 1}})
    ->UseRealTime();

}  // namespace
}  // namespace midline
