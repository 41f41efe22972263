#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "data/survey.hpp"
#include "midline/chunked.hpp"
#include "midline/error.hpp"
#include "solve/sums.hpp"

namespace midline {

enum class Question : std::size_t { kWeight, kSurvey, kRows, kSums };

/// Packs plain values into a Message as their bits, each padded to whole doubles.
class Writer {
 public:
  template <typename Value>
  Writer& one(const Value& value) {
    return bytes(&value, sizeof value);
  }
  template <typename Values>
  Writer& many(const Values& values) {
    return one(values.size()).bytes(values.data(), values.size() * sizeof *values.data());
  }
  Writer& survey(const Survey& found) {
    return many(found.columns).many(found.draws).many(found.points.values()).one(found.threshold);
  }
  Writer& sums(const Sums& found) {
    return many(found.powers)
        .many(found.moments)
        .one(found.ends)
        .one(found.weight)
        .one(found.loss)
        .one(found.squares);
  }

  [[nodiscard]] const Message& message() const { return message_; }

 private:
  Writer& bytes(const void* from, std::size_t size) {
    const std::size_t at = message_.size();
    message_.resize(at + (size + sizeof(double) - 1) / sizeof(double));
    if (size > 0) std::memcpy(&message_[at], from, size);
    return *this;
  }

  Message message_;
};

/// Unpacks what a Writer packed, in the same order.
class Reader {
 public:
  explicit Reader(std::span<const double> message) : rest_(message) {}

  template <typename Value>
  Value one() {
    static_assert(std::is_trivially_copyable_v<Value>);
    Value value;
    std::memcpy(static_cast<void*>(&value), take(1, sizeof value), sizeof value);
    return value;
  }
  template <typename Value = double>
  std::vector<Value> many() {
    const auto count = one<std::size_t>();
    const double* from = take(count, sizeof(Value));
    std::vector<Value> values(count);
    if (count > 0) std::memcpy(static_cast<void*>(values.data()), from, count * sizeof(Value));
    return values;
  }
  Survey survey() {
    Survey found{many<Spread>(), many<Draw>(), {}};
    found.points = Matrix(found.columns.size(), many());
    found.threshold = one<double>();
    return found;
  }
  Sums sums() {
    Sums found;
    found.powers = many();
    found.moments = many();
    found.ends = one<EndCounts>();
    for (double* total : {&found.weight, &found.loss, &found.squares}) *total = one<double>();
    return found;
  }

 private:
  const double* take(std::size_t count, std::size_t size) {
    if (count > rest_.size_bytes() / size)
      throw InputError(
          "a message about a chunk is cut short. Do all workers run the same version?");
    const double* from = rest_.data();
    rest_ = rest_.subspan((count * size + sizeof(double) - 1) / sizeof(double));
    return from;
  }

  std::span<const double> rest_;
};

}  // namespace midline
