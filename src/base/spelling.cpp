#include "base/spelling.hpp"

#include <algorithm>
#include <limits>

namespace cldoctor {
namespace {

// Swapping two neighbours counts as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      cost[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      cost[i][j] =
          std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

Nearest nearest_word(std::string_view typed, const Strings& known) {
  constexpr std::size_t kLongestWord = 64;
  const std::string wanted = lower(typed.substr(0, kLongestWord));
  Nearest nearest;
  std::size_t least = std::numeric_limits<std::size_t>::max();
  for (const std::string& word : known) {
    const std::size_t distance = edit_distance(wanted, lower(word));
    if (distance >= least) continue;
    least = distance;
    nearest = {word, distance <= std::max<std::size_t>(1, std::max(word.size(), wanted.size()) / 3)};
  }
  return nearest;
}

}  // namespace cldoctor
