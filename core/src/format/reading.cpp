#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "midline/limits.hpp"
#include "midline/saved.hpp"
#include "support/numeric.hpp"
#include "support/require.hpp"
#include "support/text.hpp"

// This checks the shape of a file. Curve and Tree check its numbers.

namespace midline {
namespace {

/// A value, and what a message calls it.
class Part {
 public:
  Part(const Json& json, std::string_view key, bool item = false)
      : json_(&json), key_(key), item_(item) {}

  template <typename T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&json_->value);
  }
  [[nodiscard]] bool is_null() const { return as<std::monostate>() != nullptr; }

  [[noreturn]] void refuse(const std::string& fault) const {
    throw InputError((item_ ? "each of " : "") + in_quotes(std::string(key_)) + " " + fault + ".");
  }

  template <typename T>
  [[nodiscard]] const T& must_be(const char* kind) const {
    if (as<T>() == nullptr) refuse(std::string("must be ") + kind);
    return *as<T>();
  }

  /// Null if it is absent.
  Part operator[](std::string_view key) const {
    static const Json absent;
    const auto& fields = must_be<Json::Object>("an object");
    const auto found = std::ranges::find(fields, key, &Json::Field::key);
    return {found == fields.end() ? absent : found->json, key};
  }

  template <typename Read>
  [[nodiscard]] auto each(const Read& read) const {
    std::vector<std::invoke_result_t<Read, const Part&>> items;
    for (const Json& item : must_be<Json::List>("a list"))
      items.push_back(std::invoke(read, Part(item, key_, true)));
    return items;
  }

  [[nodiscard]] double number() const {
    if (const auto* whole = as<std::int64_t>()) return static_cast<double>(*whole);
    if (as<double>() == nullptr || !std::isfinite(*as<double>()))
      Part(*json_, key_).refuse("holds something other than a finite number");
    return *as<double>();
  }

  [[nodiscard]] double number_or(double if_null) const { return is_null() ? if_null : number(); }
  [[nodiscard]] std::vector<double> numbers() const { return each(&Part::number); }
  [[nodiscard]] std::string text() const { return must_be<std::string>("a string"); }

  [[nodiscard]] bool is_between(std::int64_t least, std::int64_t most) const {
    return as<std::int64_t>() != nullptr && *as<std::int64_t>() >= least &&
           *as<std::int64_t>() <= most;
  }

  [[nodiscard]] Matrix points(std::size_t columns) const {
    Matrix rows(0, columns);
    for (const std::vector<double>& row : each(&Part::numbers)) {
      if (row.size() != columns)
        Part(*json_, key_, true)
            .refuse("must have " + std::to_string(columns) + " values, as \"centre\" has");
      rows.append(row);
    }
    return rows;
  }

  [[nodiscard]] std::size_t index(const std::vector<Label>& labels) const {
    if (!is_between(0, std::ssize(labels) - 1))
      Part(*json_, key_).refuse("holds something other than an index into \"labels\"");
    return static_cast<std::size_t>(number());
  }

 private:
  const Json* json_;
  std::string_view key_;
  bool item_;
};

std::optional<Chart> chart_in(const Part& fields) {
  if (fields.is_null()) return std::nullopt;
  const auto column = [&](std::string_view key) {
    if (!fields[key].is_between(0, limits::kColumns))
      fields[key].refuse("must be a column's index");
    return static_cast<std::size_t>(fields[key].number());
  };
  return Chart{{column("longitude_column"), column("latitude_column")},
               fields["longitude"].number(),
               fields["latitude"].number()};
}

Curve curve_in(const Part& fields) {
  const Part degree = fields["degree"];
  if (!degree.is_between(1, 1) && !degree.is_between(3, 3)) degree.refuse("must be 1 or 3");
  std::vector<double> centre = fields["centre"].numbers();
  Matrix points = fields["points"].points(centre.size());
  return Curve({.degree = static_cast<int>(degree.number()),
                .closed = fields["closed"].must_be<bool>("true or false"),
                .points = std::move(points),
                .centre = std::move(centre),
                .scale = fields["scale"].numbers(),
                .cutoff = fields["cutoff"].numbers(),
                .chart = chart_in(fields["chart"])});
}

std::optional<std::vector<std::string>> columns_in(const Part& columns, std::size_t count) {
  if (columns.is_null()) return std::nullopt;
  std::vector<std::string> names = columns.each(&Part::text);
  if (names.size() != count || std::set(names.begin(), names.end()).size() != count)
    columns.refuse("must be " + counted(count, "distinct name") + ", or null");
  return names;
}

std::optional<Origin> origin_in(const Part& fit) {
  if (fit.is_null()) return std::nullopt;
  for (const Loss loss : {Loss::kRobust, Loss::kSquared}) {
    if (fit["loss"].text() == name_of(loss))
      return Origin{fit["df"].number(), fit["penalty"].number_or(kInfinity), loss};
  }
  fit["loss"].refuse(R"(must be "robust" or "squared")");
}

std::optional<Space> space_in(const Part& fields, std::size_t columns) {
  if (fields.is_null()) return std::nullopt;
  if (!fields["rows"].is_between(1, std::int64_t{1} << 40))
    fields["rows"].refuse("must be a count");
  Space space{static_cast<std::size_t>(fields["rows"].number()),
              fields["deviation"].numbers(),
              fields["skewness"].numbers(),
              {fields["genes"].each(&Part::text), fields["loadings"].points(columns)}};
  if (space.deviation.size() != columns || space.skewness.size() != columns ||
      space.loadings.genes.size() != space.loadings.values.rows())
    fields.refuse("must have values for each column and each gene");
  return space;
}

std::vector<Label> labels_in(const Part& list) {
  std::set<std::string> seen;
  return list.each([&](const Part& item) {
    const auto* whole = item.as<std::int64_t>();
    Label label = whole == nullptr ? Label{item.must_be<std::string>("a string or an integer")}
                                   : Label{std::to_string(*whole), item.number()};
    require(seen.insert(label.text).second,
            "more than one label reads " + in_quotes(label.text) + ".");
    return label;
  });
}

SavedCurve saved_curve(const Part& file) {
  const Curve curve = curve_in(file);
  return {curve, columns_in(file["columns"], curve.dimensions()), origin_in(file["fit"]),
          space_in(file["space"], curve.dimensions())};
}

SavedTree saved_tree(const Part& file) {
  std::vector<Label> labels = labels_in(file["labels"]);
  TreeData data{.paths = file["paths"].each([&](const Part& path) {
                  return path.each([&](const Part& step) { return step.index(labels); });
                }),
                .curves = file["curves"].each(curve_in),
                .edges = file["edges"].each([&](const Part& edge) {
                  return Edge{edge["from"].index(labels), edge["to"].index(labels),
                              edge["support"].number_or(kNaN)};
                }),
                .blur = file["blur"].number()};
  const std::size_t columns = data.curves.empty() ? 0 : data.curves[0].dimensions();
  if (columns > 0 && file["version"].number() > 1) data.islands = file["islands"].points(columns);
  return {Tree(std::move(data)), std::move(labels), columns_in(file["columns"], columns),
          space_in(file["space"], columns)};
}

/// "curve" or "tree".
std::string kind_of(const Part& file, Wanted wanted) {
  const auto either = [&](const std::string& before, const std::string& after) {
    const std::string curve = before + "curve" + after;
    const std::string tree = before + "tree" + after;
    if (wanted == Wanted::kEither) return curve + " or " + tree;
    return wanted == Wanted::kCurve ? curve : tree;
  };
  const auto* format =
      file.as<Json::Object>() == nullptr ? nullptr : file["format"].as<std::string>();
  require(format != nullptr && (*format == "midline-curve" || *format == "midline-tree"),
          "this is not " + either("a ", " file") +
              ": it lacks \"format\": " + either("\"midline-", "\"") + ".");
  std::string kind = format->substr(format->find('-') + 1);
  if (wanted == (kind == "tree" ? Wanted::kCurve : Wanted::kTree))
    throw InputError(Fault{kind + "_file", "",
                           "this is a " + kind + " file, not " + either("a ", " file") + "."});
  return kind;
}

}  // namespace

std::variant<SavedCurve, SavedTree> from_json(const Json& file, Wanted wanted) {
  const Part whole(file, "the file");
  const std::string kind = kind_of(whole, wanted);
  constexpr int kLatest = 2;
  const Part version = whole["version"];
  if (const auto* number = version.as<std::int64_t>(); number != nullptr && *number > kLatest) {
    throw InputError(Fault{"later_version", "",
                           "this " + kind + " file has version " + std::to_string(*number) +
                               ", and this midline reads up to version " + std::to_string(kLatest) +
                               ". Upgrade midline."});
  }
  try {
    if (!version.is_between(1, kLatest)) version.refuse("must be 1 or 2");
    if (kind == "tree") return saved_tree(whole);
    return saved_curve(whole);
  } catch (const InputError& error) {
    throw InputError(
        Fault{"damaged_file", "", "the " + kind + " file is damaged: " + error.cause()});
  }
}

}  // namespace midline
