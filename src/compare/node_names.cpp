#include "compare/node_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <stdexcept>
#include <tuple>

#include "base/lists.hpp"

namespace cldoctor::compare {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::size_t kLongestNumber = 15;
constexpr std::size_t kLongestName = 253;

struct BadPattern : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void limit_count(std::size_t count) {
  if (count > kMostNodes) throw BadPattern(fmt::format("it names more than {} nodes", kMostNodes));
}

std::int64_t range_end_in(std::string_view digits) {
  if (digits.empty() || digits.size() > kLongestNumber || digits.find_first_not_of(kDigits) != std::string_view::npos) {
    throw BadPattern("only numbers and ranges, such as [01-08,12], can stand between brackets");
  }
  return parse_integer(digits).value_or(0);
}

// Of "01-08,12".
Strings numbers_in(std::string_view ranges) {
  Strings numbers;
  for (const std::string& range : ranges.empty() ? Strings{""} : split(ranges, ',')) {
    const std::size_t dash = range.find('-');
    const std::string_view start = trim(std::string_view(range).substr(0, dash));
    const std::int64_t from = range_end_in(start);
    const std::int64_t to = dash == std::string::npos ? from : range_end_in(trim(range.substr(dash + 1)));
    if (to < from) throw BadPattern(fmt::format("the range {} runs backwards", trim(range)));
    limit_count(numbers.size() + static_cast<std::size_t>(to - from) + 1);
    for (std::int64_t number = from; number <= to; ++number)
      numbers.push_back(fmt::format("{:0{}}", number, start.size()));
  }
  return numbers;
}

// Removes one name, with its brackets, from the start of the pattern.
Strings take_names(std::string_view& pattern) {
  Strings names = {""};
  while (!pattern.empty() && pattern.front() != ',' && !trim(pattern.substr(0, 1)).empty()) {
    const bool is_range = pattern.front() == '[';
    const std::size_t end = is_range ? pattern.find(']') : pattern.find_first_of("[, \t\r\n", 1);
    if (is_range && end == std::string_view::npos) throw BadPattern("a [ is never closed");
    const Strings parts =
        is_range ? numbers_in(pattern.substr(1, end - 1)) : Strings{std::string(pattern.substr(0, end))};
    pattern.remove_prefix(is_range ? end + 1 : parts[0].size());
    limit_count(names.size() * parts.size());
    if (names[0].size() + parts[0].size() > kLongestName) throw BadPattern("a name is too long");
    Strings longer;
    for (const std::string& name : names) {
      for (const std::string& part : parts) longer.push_back(name + part);
    }
    names = std::move(longer);
  }
  return names;
}

// A name around the last number in it that comes before the domain.
struct Numbered {
  std::string_view before;
  std::string_view digits;
  std::string_view after;

  explicit Numbered(std::string_view name) : before(name) {
    const bool is_address = name.find_first_of(kDigits) == 0;
    const std::size_t last = name.find_last_of(kDigits, is_address ? name.size() : name.find('.'));
    if (last == std::string_view::npos) return;
    const std::size_t start = name.find_last_not_of(kDigits, last) + 1;
    if (last + 1 - start > kLongestNumber) return;
    before = name.substr(0, start);
    digits = name.substr(start, last + 1 - start);
    after = name.substr(last + 1);
  }
  auto order() const { return std::tuple(before, after, digits.size(), digits); }
  bool is_kin_of(const Numbered& other) const {
    return !digits.empty() && !other.digits.empty() && before == other.before && after == other.after;
  }
};

std::string as_ranges(const std::vector<std::string_view>& numbers) {
  Strings ranges;
  for (std::size_t from = 0, to = 0; from < numbers.size(); from = ++to) {
    const auto next = [&] {
      return fmt::format("{:0{}}", parse_integer(numbers[to]).value_or(0) + 1, numbers[from].size());
    };
    while (to + 1 < numbers.size() && numbers[to + 1] == next()) ++to;
    ranges.push_back(from == to ? std::string(numbers[from]) : fmt::format("{}-{}", numbers[from], numbers[to]));
  }
  return join(ranges, ",");
}

}  // namespace

bool is_node_name(std::string_view name) {
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) || has(std::string_view("._-"), letter);
  };
  return !name.empty() && name.size() <= kLongestName && name[0] != '-' && name[0] != '.' && all(name, is_allowed);
}

tl::expected<Strings, std::string> expand_nodes(std::string_view pattern) try {
  Strings nodes;
  std::set<std::string> seen;
  for (std::size_t named = 0; !pattern.empty(); pattern.remove_prefix(pattern.empty() ? 0 : 1)) {
    for (std::string& name : take_names(pattern)) {
      if (name.empty()) continue;
      if (!is_node_name(name)) {
        throw BadPattern(
            fmt::format("\"{}\" is not a host name: those have only letters, digits, '.', '_' and '-'", name));
      }
      limit_count(++named);
      if (seen.insert(name).second) nodes.push_back(std::move(name));
    }
  }
  if (nodes.empty()) throw BadPattern("it is empty");
  return nodes;
} catch (const BadPattern& problem) {
  return tl::make_unexpected(fmt::format("Cannot read the list of nodes: {}.", problem.what()));
}

void sort_nodes(Strings& names) {
  std::sort(names.begin(), names.end(),
            [](const std::string& a, const std::string& b) { return Numbered(a).order() < Numbered(b).order(); });
}

std::string fold_nodes(Strings names) {
  sort_nodes(names);
  Strings folded;
  for (std::size_t from = 0; from < names.size();) {
    const Numbered name(names[from]);
    std::vector<std::string_view> numbers = {name.digits};
    while (from + numbers.size() < names.size() && name.is_kin_of(Numbered(names[from + numbers.size()]))) {
      numbers.push_back(Numbered(names[from + numbers.size()]).digits);
    }
    folded.push_back(numbers.size() == 1 ? names[from]
                                         : fmt::format("{}[{}]{}", name.before, as_ranges(numbers), name.after));
    from += numbers.size();
  }
  return join(folded, ",");
}

}  // namespace cldoctor::compare
