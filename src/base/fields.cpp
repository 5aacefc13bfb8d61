#include "base/fields.hpp"

#include "base/text.hpp"

namespace cldoctor {

std::string_view take_name(std::string_view& names) {
  const std::size_t comma = names.find(',');
  const std::string_view name = trim(names.substr(0, comma));
  names.remove_prefix(comma == std::string_view::npos ? names.size() : comma + 1);
  return name;
}

std::string_view name_at(std::string_view names, std::size_t index) {
  for (; index > 0; --index) take_name(names);
  return take_name(names);
}

std::optional<std::size_t> index_of_name(std::string_view names, std::string_view name) {
  for (std::size_t index = 0; !names.empty(); ++index) {
    if (take_name(names) == name) return index;
  }
  return std::nullopt;
}

}  // namespace cldoctor
