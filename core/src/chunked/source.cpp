#include "chunked/source.hpp"

#include <optional>

#include "chunked/wire.hpp"

namespace midline {
namespace {

class ChunkedSource : public Source {
 public:
  ChunkedSource(const ChunkedRows& chunks, Missing missing, const std::optional<Chart>& chart)
      : Source(chunks.rows, chunks.cols), chunks_(chunks), missing_(missing) {
    if (chart) charts_.push_back(*chart);
  }

  [[nodiscard]] Writer begin(Question question) const {
    return Writer().one(question).one(missing_).many(charts_);
  }
  [[nodiscard]] Message ask(const Writer& question) const {
    return combine(question.message(), chunks_.ask(question.message()));
  }

  [[nodiscard]] double total_weight() const override {
    if (!total_weight_)
      total_weight_ = chunks_.weighted ? ask(begin(Question::kWeight)).at(0) : real(rows());
    return *total_weight_;
  }
  [[nodiscard]] Survey survey(const SurveyPlan& plan) const override {
    return Reader(ask(begin(Question::kSurvey).one(plan))).survey();
  }
  [[nodiscard]] Matrix select(std::span<const std::size_t> indices) const override;
  [[nodiscard]] std::unique_ptr<Objective> objective(const Frame& frame,
                                                     const LossScale& scale) const override;

 private:
  const ChunkedRows& chunks_;
  Missing missing_;
  std::vector<Chart> charts_;  // one or none
  mutable std::optional<double> total_weight_;
};

/// Chunks keep nothing between passes, so each question carries the frozen scale of the loss.
class ChunkedObjective : public Objective {
 public:
  ChunkedObjective(const ChunkedSource& source, const Frame& frame, const LossScale& scale)
      : Objective(scale), source_(source), frame_(frame) {}

  Sums sums(const SegmentIndex& index) override {
    Writer question = source_.begin(Question::kSums);
    question.many(frame_.centre).many(frame_.scale).one(index.path().closed());
    question.many(scale_.reference.path().coefficients())
        .many(scale_.tube.cutoff)
        .one(scale_.tube.gap);
    return Reader(source_.ask(question.many(index.path().coefficients()))).sums();
  }

 private:
  const ChunkedSource& source_;
  const Frame& frame_;
};

Matrix ChunkedSource::select(std::span<const std::size_t> indices) const {
  Matrix found(cols(), ask(begin(Question::kRows).many(indices)));
  if (found.rows() != indices.size())
    throw InputError("the chunks hold fewer rows than they are said to.");
  return found;
}

std::unique_ptr<Objective> ChunkedSource::objective(const Frame& frame,
                                                    const LossScale& scale) const {
  return std::make_unique<ChunkedObjective>(*this, frame, scale);
}

}  // namespace

std::unique_ptr<Source> chunked_source(const ChunkedRows& rows, Missing missing,
                                       const std::optional<Chart>& chart) {
  check_columns(rows.cols);
  return std::make_unique<ChunkedSource>(rows, missing, chart);
}

}  // namespace midline
