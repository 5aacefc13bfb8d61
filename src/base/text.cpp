#include "base/text.hpp"

#include <algorithm>
#include <charconv>

namespace cldoctor {
namespace {

constexpr std::string_view kWhiteSpace = " \t\r\n\v\f";

bool is_windows_path(std::string_view path) {
  return path.starts_with("\\\\") || (path.size() >= 2 && path[1] == ':' && path[0] != '/');
}

std::string_view separators_of(std::string_view path) { return is_windows_path(path) ? "\\/" : "/"; }

std::string_view without_final_separators(std::string_view path) {
  const std::size_t last = path.find_last_not_of(separators_of(path));
  return last == std::string_view::npos ? path.substr(0, 1) : path.substr(0, last + 1);
}

}  // namespace

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(kWhiteSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kWhiteSpace) - first + 1);
}

std::string upper(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
  }
  return result;
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

bool contains_any_case(std::string_view text, std::string_view part) { return contains(lower(text), lower(part)); }

Strings split(std::string_view text, char separator) {
  Strings pieces;
  for (std::size_t start = 0; !text.empty() && start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    pieces.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

Strings words(std::string_view text) {
  Strings pieces;
  for (std::size_t start = text.find_first_not_of(kWhiteSpace); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(kWhiteSpace, start);
    pieces.emplace_back(text.substr(start, end - start));
    start = text.find_first_not_of(kWhiteSpace, end);
  }
  return pieces;
}

std::string join(const Strings& parts, std::string_view separator) {
  std::string result;
  for (std::size_t i = 0; i < parts.size(); ++i) result.append(i == 0 ? "" : separator).append(parts[i]);
  return result;
}

std::string join_with_and(const Strings& parts) {
  if (parts.size() < 2) return join(parts, "");
  return join({parts.begin(), parts.end() - 1}, ", ") + " and " + parts.back();
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); !from.empty() && at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::optional<std::int64_t> parse_integer(std::string_view text, int base) {
  text = trim(text);
  if (base == 16 && (text.starts_with("0x") || text.starts_with("0X"))) text.remove_prefix(2);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string shell_quote(std::string_view word) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string_view::npos) return std::string(word);
  return "'" + replace_all(word, "'", "'\\''") + "'";
}

std::string file_name(std::string_view path) {
  path = without_final_separators(path);
  return std::string(path.substr(path.find_last_of(separators_of(path)) + 1));
}

std::string parent_folder(std::string_view path) {
  path = without_final_separators(path);
  const std::size_t last = path.find_last_of(separators_of(path));
  return last == std::string_view::npos ? "" : std::string(without_final_separators(path.substr(0, last + 1)));
}

std::string join_path(std::string_view folder, std::string_view name) {
  if (folder.empty()) return std::string(name);
  const std::string_view separators = separators_of(folder);
  std::string result(folder);
  if (separators.find(folder.back()) == std::string_view::npos) result += separators.front();
  return result + replace_all(name, "/", separators.substr(0, 1));
}

bool is_absolute(std::string_view path) { return path.starts_with('/') || is_windows_path(path); }

bool is_inside(std::string_view path, std::string_view folder) {
  folder = without_final_separators(folder);
  if (folder.empty() || !path.starts_with(folder)) return false;
  return folder == "/" || path.size() == folder.size() ||
         separators_of(path).find(path[folder.size()]) != std::string_view::npos;
}

std::string_view version() { return CLDOCTOR_VERSION; }

}  // namespace cldoctor
