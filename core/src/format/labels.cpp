#include "midline/labels.hpp"

#include <algorithm>
#include <cmath>
#include <locale>
#include <map>
#include <sstream>
#include <tuple>

#include "midline/lineages.hpp"
#include "support/require.hpp"
#include "support/text.hpp"

namespace midline {
namespace {

/// Sorts as the text does with its runs of digits taken by value.
std::string natural_key(const std::string& text) {
  constexpr const char* kDigits = "0123456789";
  std::string key;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.size(), text.find_first_not_of(kDigits, at));
    if (end == at) {
      key += text[at++];
      continue;
    }
    at = std::min(end, text.find_first_not_of('0', at));
    // The first mark sorts before any character, as the end of the text before a number should.
    key += '\1' + std::string(end - at, '\3') + '\2' + text.substr(at, end - at);
    at = end;
  }
  return key;
}

std::string in_lower_case(std::string text) {
  for (char& each : text) each = std::tolower(each, std::locale::classic());
  return text;
}

std::optional<double> value_of(const Label& label) {
  if (label.number) return label.number;
  std::istringstream text(label.text);
  text.imbue(std::locale::classic());
  double value = 0;
  return text >> value && text.eof() ? std::optional(value) : std::nullopt;
}

[[noreturn]] void refuse_alike(const std::string& one, const std::string& other) {
  if (one == other)
    throw InputError("more than one label reads " + in_quotes(one) +
                     ". Give all the labels one type, such as text.");
  throw InputError(Fault{"labels_alike", "",
                         "the labels " + in_quotes(one) + " and " + in_quotes(other) +
                             " differ only in case. If they are one cluster, spell them the same; "
                             "if two, rename one."});
}

}  // namespace

std::vector<std::size_t> order_labels(std::span<const Label> distinct) {
  std::vector<std::tuple<bool, double, std::string, std::string, std::size_t>> keys;
  std::map<std::string, std::size_t> seen;
  for (std::size_t k = 0; k < distinct.size(); ++k) {
    const Label& label = distinct[k];
    if (label.text.empty() || label.text == "-1") continue;
    const auto [first, fresh] = seen.emplace(in_lower_case(label.text), k);
    if (!fresh) refuse_alike(distinct[first->second].text, label.text);
    keys.emplace_back(!label.number, label.number.value_or(0), natural_key(label.text), label.text,
                      k);
    require(keys.size() <= kMostClusters, "clusters",
            "has over " + std::to_string(kMostClusters) +
                " distinct labels, which is the limit. Pass each row's group, not its name or a "
                "measurement.");
  }
  require(!keys.empty(), "clusters", "gives no row a cluster. Leave it out to have them found.");
  std::sort(keys.begin(), keys.end());
  std::vector<std::size_t> order(keys.size());
  std::ranges::transform(keys, order.begin(), [](const auto& key) { return std::get<4>(key); });
  return order;
}

std::optional<std::size_t> find_label(std::span<const Label> labels, const Label& wanted) {
  const std::optional<double> value = value_of(wanted);
  std::vector<std::size_t> equal;
  for (std::size_t k = 0; k < labels.size(); ++k) {
    if (labels[k].text == wanted.text) return k;
    if (value && (wanted.number || labels[k].number) && value_of(labels[k]) == value)
      equal.push_back(k);
  }
  return equal.size() == 1 ? std::optional(equal[0]) : std::nullopt;
}

std::size_t find_lineage(std::span<const std::string> leaves, const Label& wanted,
                         std::size_t first, const std::string& option) {
  const auto by_leaf =
      static_cast<std::size_t>(std::ranges::find(leaves, wanted.text) - leaves.begin());
  const double index = wanted.number.value_or(-1) - static_cast<double>(first);
  const bool numbered =
      index >= 0 && index < static_cast<double>(leaves.size()) && index == std::floor(index);
  if (!numbered) {
    require(by_leaf < leaves.size(), option,
            "must be a number from " + std::to_string(first) + " to " +
                std::to_string(first + leaves.size() - 1) + ", or one of the leaves " +
                listed(leaves) + ", not " + (wanted.number ? wanted.text : in_quotes(wanted.text)) +
                ".");
    return by_leaf;
  }
  const auto by_number = static_cast<std::size_t>(index);
  require(by_leaf == leaves.size() || by_leaf == by_number, option,
          wanted.text + " may be the lineage with that number, whose leaf is " +
              in_quotes(leaves[by_number]) + ", or the one with that leaf. Pass " +
              in_quotes(leaves[by_number]) + " or " + in_quotes(wanted.text) + ", as text.");
  return by_number;
}

}  // namespace midline
