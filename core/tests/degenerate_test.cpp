#include <gtest/gtest.h>

#include "midline/midline.hpp"
#include "samples.hpp"

namespace midline {
namespace {

/// A small input with several awkward features at once.
struct Awkward {
  explicit Awkward(std::uint64_t seed) : random(seed, 1) {
    const auto n = one_of<std::size_t>({2, 3, 4, 5, 7, 12, 12, 30, 30, 60});
    const auto d = one_of<std::size_t>({1, 2, 2, 3, 6, 40});
    points = chance(0.5) ? samples::normal(n, d, random) : samples::random_walk(n, d, random);
    spoil_points();
    choose_options();
  }

  template <typename Value>
  Value one_of(std::initializer_list<Value> values) {
    return values.begin()[random.below(values.size())];
  }
  bool chance(double share) { return random.uniform() < share; }

  void spoil_points() {
    const double tied = one_of({0.0, 0.0, 0.0, 0.5, 0.8});
    const double step = one_of({0.0, 0.0, 0.5, 3.0});
    const double flat = one_of({1.0, 1.0, 1e-9, 0.0});
    const double scale = chance(0.03) ? 1e-200 : one_of({1.0, 1.0, 1e-45, 1e40});
    const double offset = one_of({0.0, 0.0, 1e13});
    const double missing = one_of({0.0, 0.0, 0.0, 0.3});
    if (chance(0.2)) scale_by(points[0], one_of({1e3, 1e9}));
    for (std::size_t i = 1; i < points.rows(); ++i) {
      if (chance(tied)) assign(points[i], points[random.below(i)]);
    }
    for (std::size_t k = 0; k < points.values().size(); ++k) {
      double& value = points.values()[k];
      if (step > 0) value = std::round(value / step);
      value =
          chance(missing) ? kNaN : (value * (k % points.cols() == 0 ? 1 : flat) + offset) * scale;
    }
    unit = scale;
  }

  void choose_options() {
    if (chance(0.4)) {
      const double spread = one_of({1.0, 10.0, 40.0});
      for (std::size_t i = 0; i < points.rows(); ++i)
        weights.push_back(chance(0.1) ? 0 : std::exp(spread * random.normal()));
    }
    options.weights = weights;
    options.missing = one_of({Missing::kDrop, Missing::kPartial});
    options.closed = chance(0.25);
    options.standardize = chance(0.2);
    options.loss = one_of({Loss::kRobust, Loss::kSquared});
    options.max_iter = 20;
    if (chance(0.2)) {
      options.df = one_of({2.0, 2.001, 3.0, 10.0});
    } else if (chance(0.25)) {
      options.penalty = one_of({0.0, 1e-9, 1.0, 1e9, 1e100, kInfinity}) * cube(unit);
    }
    if (chance(0.2)) options.root = {0};
    if (!options.closed && chance(0.2))
      options.pin_start.assign(points[0].begin(), points[0].end());
    if (!options.closed && chance(0.2)) options.pin_end.assign(points.cols(), unit);
    if (chance(0.15)) options.starts = {std::string(one_of({"pca", "clusters", "tree", "graph"}))};
  }

  Random random;
  Matrix points;
  double unit = 1;
  std::vector<double> weights;
  FitOptions options;
};

void expect_consistent(const Awkward& input, const Fit& found) {
  const double length = found.curve.length();
  for (const double value : {length, found.df, found.criterion.total, found.variance_explained})
    ASSERT_TRUE(std::isfinite(value));
  ASSERT_TRUE(std::is_sorted(found.trace.rbegin(), found.trace.rend()));
  ASSERT_GT(found.df, 0);
  for (std::size_t i = 0; i < input.points.rows(); ++i) {
    if (std::isnan(sum(input.points[i]))) continue;
    ASSERT_TRUE(found.rows.position[i] >= 0 && found.rows.position[i] <= length);
    ASSERT_TRUE(std::isfinite(found.rows.distance[i]));
  }
}

TEST(DegenerateInput, GivesAConsistentFitOrAClearRefusal) {
  constexpr std::uint64_t kSeeds = 300;
  std::uint64_t fitted = 0;
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    const Awkward input(seed);
    try {
      expect_consistent(input, fit(input.points, input.options));
      ++fitted;
    } catch (const InputError& error) {
      // A fault of the fit's own making would be reported as one of its curve.
      EXPECT_EQ(std::string(error.what()).find("curve's"), std::string::npos) << error.what();
      EXPECT_EQ(std::string(error.what()).find("no length"), std::string::npos) << error.what();
    }
  }
  EXPECT_GT(fitted, kSeeds / 2);
}

}  // namespace
}  // namespace midline
