#include "binary/linker.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "binary/elf_maker.hpp"
#include "os/files.hpp"

namespace cldoctor::binary {
namespace {

class LinkerOrder : public testing::Test {
 protected:
  std::string at(const std::string& name) const { return join_path(root_, name); }

  std::string add(const std::string& name, const ElfRecipe& recipe = {}) const {
    EXPECT_TRUE(os::make_folders(parent_folder(at(name))));
    EXPECT_TRUE(os::write_file(at(name), make_elf(recipe)));
    return at(name);
  }

  static Linker linker(const std::string& library_path = "") {
    return Linker({.architecture = kX64, .library_path = library_path, .cache_path = ""});
  }

  static Strings paths_of(const std::vector<Dependency>& dependencies) {
    Strings paths;
    for (const Dependency& one : dependencies) paths.push_back(one.found.path);
    return paths;
  }

  os::ScratchFolder scratch_;
  std::string root_ = os::real_path(scratch_.path()).value();
};

TEST_F(LinkerOrder, RpathBeatsTheVariableAndRunpathLosesToIt) {
  add("own/liba.so");
  add("variable/liba.so");
  const std::string old_style = add("old", {.needed = {"liba.so"}, .rpath = "$ORIGIN/own"});
  const std::string new_style = add("new", {.needed = {"liba.so"}, .runpath = "${ORIGIN}/own"});
  EXPECT_EQ(paths_of(linker(at("variable")).load_program(old_style)), Strings{at("own/liba.so")});
  EXPECT_EQ(paths_of(linker("/none;" + at("variable")).load_program(new_style)), Strings{at("variable/liba.so")});
  EXPECT_EQ(paths_of(linker().load_program(new_style)), Strings{at("own/liba.so")});
}

TEST_F(LinkerOrder, OnlyRpathIsInheritedAndNotByALibraryWithRunpath) {
  add("lib/liba.so", {.needed = {"libb.so"}});
  add("lib/libproud.so", {.needed = {"libb.so"}, .runpath = "/none"});
  add("lib/libb.so");
  const auto second = [&](const ElfRecipe& program) {
    return linker().load_program(add("program", program)).at(1).found.path;
  };
  EXPECT_EQ(second({.needed = {"liba.so"}, .rpath = at("lib")}), at("lib/libb.so"));
  EXPECT_EQ(second({.needed = {"liba.so"}, .runpath = at("lib")}), "");
  EXPECT_EQ(second({.needed = {"libproud.so"}, .rpath = at("lib")}), "");
}

TEST_F(LinkerOrder, WhatIsLoadedAnswersLaterRequests) {
  add("old/libcxx.so", {.soname = "libcxx.so"});
  add("new/libcxx.so", {.soname = "libcxx.so"});
  const std::string driver = add("new/libdriver.so", {.needed = {"libcxx.so"}, .rpath = "$ORIGIN"});
  Linker process = linker();
  process.load_library(at("old/libcxx.so"));
  EXPECT_EQ(process.find("libcxx.so", driver).found.path, at("old/libcxx.so"));
  EXPECT_EQ(linker().find("libcxx.so", driver).found.path, at("new/libcxx.so"));
}

TEST_F(LinkerOrder, PassesOverAnotherArchitecture) {
  add("32/liba.so", {kX32});
  add("64/liba.so");
  EXPECT_EQ(linker(at("32") + ":" + at("64")).find("liba.so").found.path, at("64/liba.so"));
  const Lookup lookup = linker(at("32")).find("liba.so");
  EXPECT_EQ(lookup.found.path, "");
  EXPECT_EQ(lookup.other_architecture, at("32/liba.so"));
}

TEST_F(LinkerOrder, AProgramsOriginIsItsRealFolder) {
  add("real/liba.so");
  ASSERT_TRUE(os::make_link(at("link"), add("real/program", {.needed = {"liba.so"}, .runpath = "$ORIGIN"})));
  EXPECT_EQ(paths_of(linker().load_program(at("link"))), Strings{at("real/liba.so")});
}

TEST_F(LinkerOrder, SurvivesCyclesAndNamesWhoNeedsWhatIsMissing) {
  add("liba.so", {.needed = {"libb.so"}});
  add("libb.so", {.needed = {"liba.so", "libloop.so"}});
  ASSERT_TRUE(os::make_link(at("libloop.so"), "libloop.so"));
  const auto found = linker(root_).load_library(at("liba.so"));
  ASSERT_EQ(paths_of(found), (Strings{at("libb.so"), ""}));
  EXPECT_EQ(found[1].needed_by, at("libb.so"));
}

}  // namespace
}  // namespace cldoctor::binary
