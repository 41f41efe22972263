#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "midline/midline.hpp"
#include "samples.hpp"

namespace midline {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <typename Call>
std::string code_of(const Call& call) {
  try {
    call();
  } catch (const InputError& error) {
    return error.fault().code;
  }
  return "";
}

TEST(Labels, AreOrderedByValueAndThenNaturally) {
  const std::vector<Label> labels = {{"16C"},  {"10", 10}, {""}, {"2C"},
                                     {"9", 9}, {"-1", -1}, {"2"}};
  EXPECT_THAT(order_labels(labels), ElementsAre(4, 1, 6, 3, 0));
  EXPECT_EQ(code_of([] { order_labels(std::vector<Label>{{"stem"}, {"STEM"}}); }), "labels_alike");
}

TEST(Labels, MatchByValueUnlessBothAreText) {
  const std::vector<Label> labels = {{"1.1"}, {"2", 2}};
  EXPECT_EQ(find_label(labels, {"2.0"}), 1U);
  EXPECT_EQ(find_label(labels, {"1.10", 1.1}), 0U);
  EXPECT_EQ(find_label(labels, {"1.10"}), std::nullopt);
}

TEST(Labels, NameALineageOnlyIfThatCannotBeMisread) {
  const std::vector<std::string> leaves = {"1", "7", "2"};
  EXPECT_EQ(find_lineage(leaves, {"1"}, 0), 0U);
  EXPECT_EQ(find_lineage(leaves, {"0", 0}, 0), 0U);
  EXPECT_EQ(find_lineage(leaves, {"2", 2}, 0), 2U);
  EXPECT_EQ(find_lineage(leaves, {"7", 7}, 0), 1U);
  EXPECT_EQ(code_of([&] { find_lineage(leaves, {"1", 1}, 0); }), "option");
}

Matrix centred(Matrix points) {
  for (std::size_t j = 0; j < points.cols(); ++j) {
    double mean = 0;
    for (std::size_t i = 0; i < points.rows(); ++i) mean += points[i][j] / real(points.rows());
    for (std::size_t i = 0; i < points.rows(); ++i) points[i][j] -= mean;
  }
  return points;
}

TEST(Space, KnowsItsOwnRowsAndRefusesOthersThatWereCentredOrReflected) {
  Random random(1, 0);
  Matrix own = centred(samples::normal(100, 3, random));
  const Matrix other = samples::normal(80, 3, random);
  EXPECT_FALSE(space_of(other));
  const Space space = space_of(own).value_or(Space{});
  EXPECT_EQ(code_of([&] { check_space(space, own); }), "");
  EXPECT_EQ(code_of([&] { check_space(space, other); }), "");
  EXPECT_EQ(code_of([&] { check_space(space, centred(other)); }), "other_space");
  scale_by(own.values(), -1);
  EXPECT_EQ(code_of([&] { check_space(space, own); }), "other_space");
}

TEST(Saved, IsWrittenWithTheShortestExactNumbers) {
  const Curve line({1, false, Matrix(2, {0.1, -0.0, 1e-5, 3e20}), {0, 0}, {1, 1}, {}});
  const std::string text = to_json(SavedCurve{line, std::vector<std::string>{"a\"\n", "b"}});
  EXPECT_THAT(text, HasSubstr(R"("columns": ["a\"\u000a", "b"])"));
  EXPECT_THAT(text, HasSubstr(R"("points": [[0.1, -0.0], [1e-05, 3e+20]])"));
}

TEST(Saved, SaysWhyItRefusesAFile) {
  const auto code = [](const char* format, std::int64_t version) {
    const Json file{Json::Object{{"format", {std::string(format)}}, {"version", {version}}}};
    return code_of([&] { from_json(file, Wanted::kCurve); });
  };
  EXPECT_EQ(code("midline-tree", 1), "tree_file");
  EXPECT_EQ(code("midline-curve", 3), "later_version");
  EXPECT_EQ(code("midline-curve", 1), "damaged_file");
}

TEST(Remarks, NameRowsAndColumnsInTheReadersTerms) {
  const Finding finding{.kind = "gap",
                        .message = "A gap.",
                        .advice = "Look.",
                        .rows = {0, 1, 2, 3, 4, 5},
                        .column = 1};
  EXPECT_EQ(place_of(finding, {{}, 1}),
            "column 2, row 1, row 2, row 3, row 4, row 5 and 1 more row");
  const Remarks remarks{Verdict{},
                        {{.kind = "gap", .message = "A gap.", .advice = "Look.", .column = 1}}};
  EXPECT_EQ(describe(remarks, {.columns = {"x", "y"}, .width = 24}, 0, 6),
            "note  gap: A gap. See\n      column \"y\". Look.");
}

}  // namespace
}  // namespace midline
