// The side of a chunked fit that runs where the rows are.

#include <utility>

#include "chunked/wire.hpp"
#include "solve/objective.hpp"

namespace midline {
namespace {

Message sums_of(const Rows& rows, Reader& reader, const Workers& workers) {
  const Frame frame{reader.many(), reader.many()};
  if (frame.centre.size() != rows.points.cols())
    throw InputError("a chunk has another number of columns than the rest.");
  const bool closed = reader.one<bool>();
  const auto path = [&] { return SegmentIndex(Path(reader.many(), frame.centre.size(), closed)); };
  const LossScale scale{path(), {reader.many(), reader.one<std::array<double, 2>>()}};
  return Writer().sums(LocalObjective(rows, &frame, scale, workers).sums(path())).message();
}

Message answer_for(const Rows& rows, Question question, Reader& reader, std::size_t first_row,
                   const Workers& workers) {
  check_rows(rows);
  if (question == Question::kWeight) return {rows.total_weight()};
  if (question == Question::kSums) return sums_of(rows, reader, workers);
  if (question == Question::kRows) {
    std::vector<std::size_t> own = reader.many<std::size_t>();
    std::erase_if(
        own, [&](std::size_t row) { return row < first_row || row - first_row >= rows.size(); });
    for (std::size_t& row : own) row -= first_row;
    const Matrix found = rows.select(own);
    return {found.values().begin(), found.values().end()};
  }
  Survey found = survey_once(rows, reader.one<SurveyPlan>(), workers);
  for (Draw& draw : found.draws) draw.row += first_row;
  return Writer().survey(found).message();
}

}  // namespace

Message answer(std::span<const double> question, MatrixView chunk, std::span<const double> weights,
               std::size_t first_row, int threads) {
  Reader reader(question);
  const auto kind = reader.one<Question>();
  Rows rows{chunk, weights, reader.one<Missing>(), false};
  const Workers workers(threads, {});
  try {
    Matrix mapped;
    for (const Chart& chart : reader.many<Chart>()) {
      mapped = Globe(chart, chunk.cols()).on_map(rows, workers);
      rows.points = mapped;
    }
    return answer_for(rows, kind, reader, first_row, workers);
  } catch (const InputError& error) {
    if (!error.row()) throw;
    throw InputError(error.fault(), *error.row() + first_row, error.column());
  }
}

Message combine(std::span<const double> question, const std::vector<Message>& answers) {
  if (answers.empty()) throw InputError("there are no chunks of rows.");
  Reader reader(question);
  const auto kind = reader.one<Question>();
  reader.one<Missing>();
  reader.many<Chart>();
  if (kind == Question::kSurvey) {
    std::vector<Survey> parts;
    parts.reserve(answers.size());
    for (const Message& part : answers) {
      parts.push_back(Reader(part).survey());
      if (parts.back().columns.size() != parts[0].columns.size())
        throw InputError("a chunk has another number of columns than the rest.");
    }
    return Writer().survey(merged(parts, reader.one<SurveyPlan>().most)).message();
  }
  if (kind == Question::kSums) {
    Sums total = Reader(answers[0]).sums();
    for (std::size_t k = 1; k < answers.size(); ++k) total.merge(Reader(answers[k]).sums());
    return Writer().sums(total).message();
  }
  Message joined;
  for (const Message& part : answers) joined.insert(joined.end(), part.begin(), part.end());
  return kind == Question::kWeight ? Message{sum(joined)} : joined;
}

}  // namespace midline
