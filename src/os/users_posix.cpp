#include "os/users.hpp"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/lists.hpp"
#include "os/files.hpp"
#include "os/kernel_files.hpp"

namespace cldoctor::os {
namespace {

// An entry of the user or group database, with the memory that it points into.
template <class Record>
struct DatabaseEntry {
  Record record{};
  std::vector<char> memory;
};

template <class Record, class Key>
std::optional<DatabaseEntry<Record>> look_up(int (*query)(Key, Record*, char*, std::size_t, Record**), Key key) {
  DatabaseEntry<Record> entry;
  for (std::size_t size = 1 << 12; size <= 1 << 24; size *= 8) {
    entry.memory.resize(size);
    Record* found = nullptr;
    const int error = query(key, &entry.record, entry.memory.data(), size, &found);
    if (found != nullptr) return entry;
    if (error != ERANGE) break;
  }
  return std::nullopt;
}

Account account_from(const passwd& user) {
  Account account{user.pw_name, user.pw_dir, {user.pw_uid, user.pw_gid, {}}};
  int count = 0;
  getgrouplist(user.pw_name, user.pw_gid, nullptr, &count);
  account.identity.groups.resize(static_cast<std::size_t>(count));
  getgrouplist(user.pw_name, user.pw_gid, account.identity.groups.data(), &count);
  return account;
}

// From the local file alone: a directory service may hold a million users, and need not list them.
Strings users_with_main_group(std::uint32_t group) {
  Strings names;
  for (const std::string& line : split(read_file("/etc/passwd", 1 << 24).value_or(""), '\n')) {
    const Strings fields = split(line, ':');
    if (fields.size() > 3 && parse_integer(fields[3]) == group) names.push_back(fields[0]);
  }
  return names;
}

bool mode_allows(const std::string& path, const Identity& identity, std::uint32_t wanted) {
  const auto info = file_info(path);
  if (!info) return true;
  const bool in_group = info->group == identity.group || has(identity.groups, info->group);
  const int shift = info->owner == identity.user ? 6 : in_group ? 3 : 0;
  return (info->mode >> shift & wanted) == wanted || has_access_list(path);
}

std::string first_closed_folder(const std::string& path, const Identity& identity) {
  for (std::size_t end = path.find('/', 1); end != std::string::npos; end = path.find('/', end + 1)) {
    if (!mode_allows(path.substr(0, end), identity, X_OK)) return path.substr(0, end);
  }
  return "";
}

}  // namespace

Identity own_identity() {
  std::vector<std::uint32_t> groups(static_cast<std::size_t>(std::max(getgroups(0, nullptr), 0)));
  groups.resize(static_cast<std::size_t>(std::max(getgroups(static_cast<int>(groups.size()), groups.data()), 0)));
  groups.push_back(getegid());
  return {geteuid(), getegid(), std::move(groups)};
}

std::string user_name(std::uint32_t user) {
  const auto entry = look_up(getpwuid_r, user);
  return entry ? entry->record.pw_name : "";
}

std::string group_name(std::uint32_t group) {
  const auto entry = look_up(getgrgid_r, group);
  return entry ? entry->record.gr_name : "";
}

std::optional<Account> account_of(std::uint32_t user) {
  const auto entry = look_up(getpwuid_r, user);
  return entry ? std::optional(account_from(entry->record)) : std::nullopt;
}

std::optional<Account> account_named(const std::string& name) {
  if (const auto entry = look_up(getpwnam_r, name.c_str())) return account_from(entry->record);
  const auto number = parse_integer(name);
  return number ? account_of(static_cast<std::uint32_t>(*number)) : std::nullopt;
}

std::optional<std::uint32_t> group_named(const std::string& name) {
  if (const auto entry = look_up(getgrnam_r, name.c_str())) return entry->record.gr_gid;
  const auto number = parse_integer(name);
  return number ? std::optional(static_cast<std::uint32_t>(*number)) : std::nullopt;
}

bool is_private_group(std::uint32_t group, std::uint32_t user) {
  const auto entry = look_up(getgrgid_r, group);
  if (!entry) return false;
  const std::string name = user_name(user);
  // Some distributions give root's group to system accounts such as `halt`.
  Strings members = group == 0 ? Strings{"root"} : users_with_main_group(group);
  for (char** member = entry->record.gr_mem; *member != nullptr; ++member) members.emplace_back(*member);
  // An empty group such as `users` may be the main group of everyone in a directory service.
  if (members.empty()) return name == entry->record.gr_name;
  return all(members, [&](const std::string& member) { return member == name || member == "root"; });
}

std::string what_denies_reading(const std::string& path, const Identity& identity) {
  if (identity.user == 0) return "";
  const std::string real = real_path(path).value_or(path);
  for (const std::string& way : {path, real}) {
    if (std::string folder = first_closed_folder(way, identity); !folder.empty()) return folder;
  }
  return mode_allows(real, identity, R_OK) ? "" : real;
}

}  // namespace cldoctor::os
