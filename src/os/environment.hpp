#pragma once

#include <map>
#include <string>

#include "base/text.hpp"

namespace cldoctor::os {

// On Windows, where names ignore letter case, they are kept in capitals.
using Environment = std::map<std::string, std::string, std::less<>>;

#ifdef _WIN32
inline constexpr char kListSeparator = ';';
inline constexpr const char* kLibraryPathVariable = "PATH";
#else
inline constexpr char kListSeparator = ':';
inline constexpr const char* kLibraryPathVariable = "LD_LIBRARY_PATH";
#endif

Environment current_environment();

// Empty where the variable is not set.
inline std::string value_of(const Environment& environment, std::string_view name) {
  const auto found = environment.find(name);
  return found == environment.end() ? "" : found->second;
}

// Never leaves an empty element, which would mean the current folder.
inline void prepend_to_list(Environment& environment, const std::string& name, const std::string& element) {
  std::string& list = environment[name];
  list = list.empty() ? element : element + kListSeparator + list;
}

// A list that becomes empty is unset.
template <class Test>
void remove_from_list(Environment& environment, const std::string& name, Test is_unwanted) {
  Strings elements = split(value_of(environment, name), kListSeparator);
  if (std::erase_if(elements, is_unwanted) == 0) return;
  environment[name] = join(elements, {&kListSeparator, 1});
  if (elements.empty()) environment.erase(name);
}

}  // namespace cldoctor::os
