#include <charconv>
#include <cmath>
#include <utility>

#include "format/json_text.hpp"
#include "midline/saved.hpp"

namespace midline {
namespace {

Json json(double number) { return std::isfinite(number) ? Json{number} : Json{}; }
Json json(std::size_t count) { return {static_cast<std::int64_t>(count)}; }
Json json(const std::string& text) { return {text}; }
Json json(const Curve& curve);
Json json(const Space& space);
Json json(const Origin& fit);

Json json(const Label& label) {
  std::int64_t whole = 0;
  std::from_chars(label.text.data(), label.text.data() + label.text.size(), whole);
  return label.number && std::to_string(whole) == label.text ? Json{whole} : json(label.text);
}

Json json(const Edge& edge) {
  return {Json::Object{
      {"from", json(edge.from)}, {"to", json(edge.to)}, {"support", json(edge.support)}}};
}

template <typename Item>
Json json(const std::vector<Item>& items) {
  Json::List list;
  list.reserve(items.size());
  for (const Item& item : items) list.push_back(json(item));
  return {std::move(list)};
}

template <typename Item>
Json json(const std::optional<Item>& item) {
  return item ? json(*item) : Json{};
}

Json json(const Matrix& rows) {
  Json::List list(rows.rows());
  for (std::size_t i = 0; i < rows.rows(); ++i)
    list[i] = json(std::vector(rows[i].begin(), rows[i].end()));
  return {std::move(list)};
}

Json json(const Origin& fit) {
  return {Json::Object{
      {"df", json(fit.df)}, {"penalty", json(fit.penalty)}, {"loss", json(name_of(fit.loss))}}};
}

Json json(const Space& space) {
  return {Json::Object{{"rows", json(space.rows)},
                       {"deviation", json(space.deviation)},
                       {"skewness", json(space.skewness)},
                       {"genes", json(space.loadings.genes)},
                       {"loadings", json(space.loadings.values)}}};
}

Json json(const Chart& chart) {
  return {Json::Object{{"longitude_column", json(chart.columns.longitude)},
                       {"latitude_column", json(chart.columns.latitude)},
                       {"longitude", json(chart.longitude)},
                       {"latitude", json(chart.latitude)}}};
}

Json::Object fields_of(const CurveData& curve) {
  Json::Object fields = {{"degree", {std::int64_t{curve.degree}}}, {"closed", {curve.closed}},
                         {"centre", json(curve.centre)},           {"scale", json(curve.scale)},
                         {"cutoff", json(curve.cutoff)},           {"points", json(curve.points)}};
  if (curve.chart) fields.insert(fields.begin(), {"chart", json(*curve.chart)});
  return fields;
}

Json json(const Curve& curve) { return {fields_of(curve.data())}; }

template <typename Saved>
std::string file(const std::string& kind, int version, const Saved& saved, Json::Object own) {
  Json::Object fields = {{"format", json("midline-" + kind)},
                         {"version", {std::int64_t{version}}},
                         {"columns", json(saved.columns)}};
  if (saved.space) fields.push_back({"space", json(*saved.space)});
  for (Json::Field& field : own) fields.push_back(std::move(field));
  return json_text(fields);
}

}  // namespace

std::string to_json(const SavedCurve& saved) {
  Json::Object fields = fields_of(saved.curve.data());
  fields.insert(fields.begin(), {"fit", json(saved.fit)});
  return file("curve", saved.curve.data().chart ? 2 : 1, saved, std::move(fields));
}

std::string to_json(const SavedTree& saved) {
  const TreeData& tree = saved.tree.data();
  Json::Object fields = {{"labels", json(saved.labels)},
                         {"paths", json(tree.paths)},
                         {"edges", json(tree.edges)},
                         {"blur", json(tree.blur)},
                         {"curves", json(tree.curves)}};
  if (saved.tree.file_version() > 1) fields.push_back({"islands", json(tree.islands)});
  return file("tree", saved.tree.file_version(), saved, std::move(fields));
}

}  // namespace midline
