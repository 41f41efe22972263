#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <utility>

namespace midline {

std::string brief(double value, int digits) {
  std::array<char, 32> text{};
  const int size = std::snprintf(text.data(), text.size(), "%.*g", std::min(digits, 17), value);
  return {text.data(), static_cast<std::size_t>(size)};
}

std::string with_commas(std::size_t count) {
  std::string text = std::to_string(count);
  for (std::size_t at = text.size(); at > 3;) text.insert(at -= 3, 1, ',');
  return text;
}

std::string counted(std::size_t count, const std::string& noun) {
  return with_commas(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string padded(std::string text, std::size_t width) {
  text.resize(std::max(width, text.size() + 1), ' ');
  return text;
}

std::string joined(const std::vector<std::string>& parts, const std::string& between) {
  std::string text;
  for (const std::string& part : parts) {
    if (!part.empty()) text += (text.empty() ? "" : between) + part;
  }
  return text;
}

std::string first_few(std::vector<std::string> parts, std::size_t most) {
  if (parts.size() <= most) return joined(parts, ", ");
  const std::size_t more = parts.size() - most;
  parts.resize(most);
  return joined(parts, ", ") + " and " + with_commas(more) + " more";
}

std::string listed(std::span<const std::string> labels) {
  constexpr std::size_t kMostListed = 30;
  std::vector<std::string> parts(labels.size());
  std::ranges::transform(labels, parts.begin(),
                         [](const std::string& label) { return in_quotes(label); });
  return first_few(std::move(parts), kMostListed);
}

}  // namespace midline
