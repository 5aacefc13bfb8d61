#include "base/versions.hpp"

#include "base/text.hpp"

namespace cldoctor {
namespace {

std::vector<std::int64_t> numbers_of_release(std::string_view release) {
  release.remove_prefix(release.find(':') + 1);
  std::vector<std::int64_t> numbers;
  for (const std::string& part : split(release.substr(0, release.find_first_not_of("0123456789.")), '.')) {
    numbers.push_back(parse_integer(part).value_or(0));
  }
  while (!numbers.empty() && numbers.back() == 0) numbers.pop_back();
  return numbers;
}

}  // namespace

bool release_before(std::string_view a, std::string_view b) { return numbers_of_release(a) < numbers_of_release(b); }

}  // namespace cldoctor
