// The readers and the linker, held against glibc's own tools on this machine's libraries.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "binary/elf_file.hpp"
#include "binary/linker.hpp"
#include "os/process.hpp"

namespace cldoctor::binary {
namespace {

std::string output_of(const Strings& command) {
  return os::capture({command, {{"LC_ALL", "C"}}}, os::Seconds(120)).value().output;
}

// Under an emulator it is not that of this test.
Architecture machines_architecture() { return ElfFile::open("/bin/sh").value().elf.architecture(); }

Linker system_linker() { return Linker({.architecture = machines_architecture()}); }

// Those in the linker's folders and one below, where plug-ins with an RPATH or RUNPATH live.
std::set<std::string> libraries_of_this_machine() {
  const Architecture own = machines_architecture();
  std::set<std::string> libraries;
  Strings folders = {default_library_folders(own).at(1)};
  for (std::size_t index = 0; index < folders.size(); ++index) {
    for (const auto& entry : os::list_folder(folders[index]).value_or(std::vector<os::FolderEntry>())) {
      const std::string path = join_path(folders[index], entry.name);
      if (entry.kind == os::FileKind::folder && index == 0) folders.push_back(path);
      if (entry.kind != os::FileKind::file || !contains(entry.name, ".so")) continue;
      const auto file = ElfFile::open(path);
      if (!file || file->elf.architecture() != own) continue;
      if (index == 0 || file->elf.rpath() || file->elf.runpath()) libraries.insert(path);
    }
  }
  return libraries;
}

using Resolutions = std::map<std::string, std::string>;

// Given several files, ldd heads each one's lines with "FILE:".
std::map<std::string, Resolutions> ask_ldd(const std::set<std::string>& libraries) {
  Strings command = {"/usr/bin/ldd"};
  command.insert(command.end(), libraries.begin(), libraries.end());
  std::map<std::string, Resolutions> answers;
  std::string library;
  for (const std::string& line : split(output_of(command), '\n')) {
    const Strings parts = words(line);
    if (line.starts_with('/') && line.ends_with(':')) library = line.substr(0, line.size() - 1);
    if (parts.size() == 4 && parts[1] == "=>") answers[library][parts[0]] = os::real_path(parts[2]).value_or("");
  }
  return answers;
}

TEST(RealLibraries, ResolveAsLddSays) {
  const auto answers = ask_ldd(libraries_of_this_machine());
  ASSERT_GT(answers.size(), 50U);
  for (const auto& [library, expected] : answers) {
    Resolutions found;
    for (const Dependency& one : system_linker().load_library(library)) {
      if (!contains(one.name, "/") && !one.name.starts_with("ld-linux") && !one.name.starts_with("ld64.")) {
        found[one.name] = os::real_path(one.found.path).value_or("");
      }
    }
    EXPECT_EQ(found, expected) << library;
  }
  RecordProperty("libraries", static_cast<int>(answers.size()));
}

TEST(RealLibraries, TheCacheReadsAsLdconfigPrintsIt) {
  Strings expected;
  for (const std::string& line : split(output_of({"/sbin/ldconfig", "-p"}), '\n')) {
    if (contains(line, " => ") && !contains(line, "hwcap"))
      expected.push_back(words(line).front() + " " + words(line).back());
  }
  const std::string bytes = os::read_file("/etc/ld.so.cache", 1 << 24).value();
  Strings found;
  for (const CacheEntry& entry : parse_linker_cache(bytes))
    found.push_back(std::string(entry.name) + " " + std::string(entry.path));
  ASSERT_FALSE(found.empty());
  EXPECT_EQ(found, expected);

  const std::string old_table("ld.so-1.7.0\0\1\0\0\0twelve bytes\0\0\0\0", 32);
  EXPECT_EQ(parse_linker_cache(old_table + bytes).size(), found.size());
  EXPECT_THAT(parse_linker_cache(std::string_view(bytes).substr(0, 100)), testing::IsEmpty());
}

TEST(RealLibraries, GiveTheirExportsAndVersions) {
  const auto libc = ElfFile::open(system_linker().find("libc.so.6").found.path);
  const auto shell = ElfFile::open("/bin/sh");
  ASSERT_TRUE(libc && shell);
  EXPECT_EQ(libc->elf.soname(), "libc.so.6");
  EXPECT_TRUE(libc->elf.exports("malloc"));
  EXPECT_FALSE(libc->elf.exports("clGetPlatformIDs"));
  EXPECT_FALSE(shell->elf.exports("__libc_start_main")) << "an import is no export";
  EXPECT_TRUE(os::exists(shell->elf.interpreter()));

  const Strings defined = libc->elf.version_definitions();
  EXPECT_THAT(defined, testing::Not(testing::Contains("libc.so.6")));
  ASSERT_FALSE(shell->elf.version_needs().empty());
  for (const VersionNeed& need : shell->elf.version_needs()) {
    EXPECT_TRUE(need.library != "libc.so.6" || std::count(defined.begin(), defined.end(), need.version) == 1)
        << need.version;
  }
}

}  // namespace
}  // namespace cldoctor::binary
