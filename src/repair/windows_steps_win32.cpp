#include "base/json.hpp"
#include "base/lists.hpp"
#include "model/windows.hpp"
#include "os/edit.hpp"
#include "os/registry.hpp"
#include "repair/error.hpp"
#include "repair/windows_steps.hpp"

namespace cldoctor::repair::windows {
namespace {

using Value = std::optional<os::RegistryValue>;

Value value_at(const std::string& path) {
  const auto [key, name] = registry_place(path);
  return must(os::read_registry_value(key, name), "read", path);
}

void store(const std::string& path, const Value& value) {
  if (value_at(path) == value) return;
  const auto [key, name] = registry_place(path);
  must(value ? os::write_registry_value(key, *value) : os::remove_registry_value(key, name), "change", path);
  if (key == kUserVariablesKey) os::announce_changed_variables();
}

// A list keeps its type, for Path holds names such as %USERPROFILE%.
Value with_element(const Value& list, const Change& change, bool present) {
  Strings elements = list ? split(os::text_of(*list), ';') : Strings();
  const auto is_it = [&](const std::string& element) { return lower(trim(element)) == lower(change.content); };
  if (any(elements, is_it) == present) return list;
  if (present) elements.push_back(change.content);
  if (!present) std::erase_if(elements, is_it);
  const bool expands = list && list->type == os::kRegistryExpandableText;
  if (elements.empty()) return std::nullopt;
  return os::registry_text(registry_place(change.path).name, join(elements, ";"),
                           expands ? os::kRegistryExpandableText : os::kRegistryText);
}

Value value_after(const Change& change, const Value& before) {
  const std::string name = registry_place(change.path).name;
  if (change.kind == ChangeKind::remove_value) return std::nullopt;
  if (change.kind == ChangeKind::set_text) return os::registry_text(name, change.content);
  if (change.kind == ChangeKind::set_number) {
    return os::registry_number(name, static_cast<std::uint32_t>(parse_integer(change.content).value_or(0)));
  }
  return with_element(before, change, change.kind == ChangeKind::add_element);
}

Value value_before(const Step& step) {
  if (step.was != Was::value) return std::nullopt;
  const auto value = from_json<os::RegistryValue>(step.old);
  if (!value) throw Error(fmt::format("The journal's record of {} is damaged.", step.change.path));
  return *value;
}

bool edits_list(const Change& change) {
  return change.kind == ChangeKind::add_element || change.kind == ChangeKind::remove_element;
}

}  // namespace

bool is_as_intended(const Change& change) {
  if (change.kind == ChangeKind::copy_file) {
    const auto copy = os::MappedFile::open(change.path);
    const auto original = os::MappedFile::open(change.content);
    return copy && original && copy->bytes() == original->bytes();
  }
  const Value now = value_at(change.path);
  return now == value_after(change, now);
}

Step step_for(const Change& change) {
  if (change.kind == ChangeKind::copy_file) return {change, os::exists(change.path) ? Was::file : Was::nothing};
  const Value now = value_at(change.path);
  return now ? Step{change, Was::value, to_json(*now)} : Step{change};
}

void take_step(const Step& step) {
  const auto& [kind, path, content] = step.change;
  if (kind == ChangeKind::copy_file) return must(os::replace_with_link(path, content), "copy a library to", path);
  store(path, value_after(step.change, value_at(path)));
}

std::string conflict_of(const Step& step) {
  if (step.change.kind == ChangeKind::copy_file || edits_list(step.change)) return "";
  if (windows::is_as_intended(step.change) || value_at(step.change.path) == value_before(step)) return "";
  // An uninstaller has taken it away, and there is nothing to put back.
  if (!value_at(step.change.path)) return "";
  return fmt::format("The registry value {} was changed after the fix. Delete it, or change it back.",
                     step.change.path);
}

void take_back(const Step& step) {
  const auto& [kind, path, content] = step.change;
  if (kind == ChangeKind::copy_file) {
    // The folder is ours, so what the copy replaced was an earlier fix's, which still needs one.
    if (step.was == Was::nothing) must(os::remove_tree(path), "remove", path);
    return;
  }
  const Value now = value_at(path);
  const Value before = value_before(step);
  if (now == value_after(step.change, before)) return store(path, before);
  // Installers edit Path all the time: only our element is touched.
  if (edits_list(step.change)) store(path, with_element(now, step.change, kind == ChangeKind::remove_element));
}

}  // namespace cldoctor::repair::windows
