// Accounts, and what they may do with files. POSIX only.
#pragma once

#include "os/process.hpp"

namespace cldoctor::os {

struct Account {
  std::string name;
  std::string home;
  Identity identity;  // with the groups that a new login gets
};

// The effective user and groups of this process.
Identity own_identity();
// Each is empty where the number has no name.
std::string user_name(std::uint32_t user);
std::string group_name(std::uint32_t group);
std::optional<Account> account_of(std::uint32_t user);
// By name, or by number.
std::optional<Account> account_named(const std::string& name);
std::optional<std::uint32_t> group_named(const std::string& name);

// Nobody is in the group but this user and root.
bool is_private_group(std::uint32_t group, std::uint32_t user);

// The folder or file whose permissions keep this identity from reading `path`; empty if none does.
std::string what_denies_reading(const std::string& path, const Identity& identity);

}  // namespace cldoctor::os
