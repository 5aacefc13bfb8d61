#include "repair/session.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>
#include <map>

#include "os/edit.hpp"
#include "repair/error.hpp"
#include "repair/steps.hpp"

namespace cldoctor::repair {
namespace {

using Tree = std::map<std::string, std::string>;

void add_to_tree(const std::string& path, Tree& tree) {
  const os::FileInfo info = os::link_info(path).value();
  const std::string content =
      (info.kind == os::FileKind::link ? os::read_link(path) : os::read_file(path)).value_or("");
  tree[path] = fmt::format("{} {:o} {}:{} {}", static_cast<int>(info.kind), info.mode, info.owner, info.group, content);
  if (info.kind != os::FileKind::folder) return;
  const auto entries = os::list_folder(path).value();
  for (const os::FolderEntry& entry : entries) add_to_tree(join_path(path, entry.name), tree);
}

// A small machine with one of each thing that a fix can meet.
class Sandbox {
 public:
  Sandbox() {
    EXPECT_TRUE(os::make_folders(at("vendors/folder.icd")));
    EXPECT_TRUE(os::replace_with_file(at("vendors/private.icd"), "libone.so\n", {.mode = 0600}));
    EXPECT_TRUE(os::write_file(at("vendors/binary.icd"), std::string("\xff\0\r\n", 4)));
    EXPECT_TRUE(os::make_link(at("vendors/dangling.icd"), "nowhere"));
    EXPECT_TRUE(os::make_link(at("vendors/link.icd"), "private.icd"));
    EXPECT_TRUE(os::replace_with_file(at("real-profile"), "no line end \xe9", {.mode = 0640}));
    EXPECT_TRUE(os::make_link(at("profile"), "real-profile"));
    EXPECT_TRUE(os::write_file(at("empty"), ""));
  }

  std::string at(std::string_view name) const { return join_path(scratch_.path(), name); }
  Session session() const { return Session(at("state/cldoctor")); }

  Tree tree() const {
    Tree tree;
    add_to_tree(scratch_.path(), tree);
    return tree;
  }

  void fix(const Changes& changes) const {
    Session open = session();
    Fix fix;
    plan_steps(changes, open.journal(), fix);
    open.apply(fix);
  }

 private:
  os::ScratchFolder scratch_;
};

Change any_change(const Sandbox& sandbox) {
  static const Strings entries = {"vendors/private.icd",    "vendors/binary.icd", "vendors/dangling.icd",
                                  "vendors/link.icd",       "vendors/folder.icd", "vendors/new.icd",
                                  "deep/new/folder/new.icd"};
  static const Strings startup_files = {"profile", "empty", "deep/new/config.fish"};
  const auto pick = [](const auto& list) { return list[*rc::gen::inRange<std::size_t>(0, std::size(list))]; };
  const ChangeKind kinds[] = {ChangeKind::write_file, ChangeKind::make_link, ChangeKind::remove,
                              ChangeKind::set_aside,  ChangeKind::add_block, ChangeKind::make_cache};
  const ChangeKind kind = pick(kinds);
  const std::string path = kind == ChangeKind::add_block    ? pick(startup_files)
                           : kind == ChangeKind::make_cache ? "deep/kernels"
                                                            : pick(entries);
  return {kind, sandbox.at(path), pick(Strings{"libone.so\n", "libtwo.so\n"})};
}

Tree without_journal(Tree tree) {
  std::erase_if(tree, [](const auto& item) { return contains(item.first, "/state"); });
  return tree;
}

TEST(Session, UndoAfterAnyFixesIsTheIdentity) {
  setenv("TMPDIR", "/dev/shm", 1);  // where thousands of fsyncs cost nothing
  EXPECT_TRUE(rc::check([] {
    const Sandbox sandbox;
    const Tree original = sandbox.tree();
    std::vector<Tree> earlier;
    for (int fixes = *rc::gen::inRange(1, 5); fixes > 0; --fixes) {
      Changes changes;
      for (int count = *rc::gen::inRange(1, 5); count > 0; --count) changes.push_back(any_change(sandbox));
      earlier.push_back(without_journal(sandbox.tree()));
      sandbox.fix(changes);
    }
    for (; !earlier.empty(); earlier.pop_back()) {
      sandbox.session().undo(earlier.size() - 1);
      RC_ASSERT(without_journal(sandbox.tree()) == earlier.back());
    }
    RC_ASSERT(sandbox.tree() == original);
  }));
}

TEST(Session, AFixThatFailsHalfwayIsRolledBack) {
  const Sandbox sandbox;
  const Tree original = sandbox.tree();
  EXPECT_THROW(sandbox.fix({{ChangeKind::write_file, sandbox.at("vendors/private.icd"), "libone.so\n"},
                            {ChangeKind::write_file, sandbox.at("empty/below-a-file"), ""}}),
               Error);
  EXPECT_EQ(sandbox.tree(), original);
}

TEST(Session, AFileThatItsPackagePutBackIsNoConflictUnlessItDiffers) {
  const Sandbox sandbox;
  const std::string path = sandbox.at("vendors/private.icd");
  sandbox.fix({{ChangeKind::set_aside, path, ""}});
  EXPECT_TRUE(os::write_file(path, "libnewer.so\n"));
  EXPECT_THROW(sandbox.session().undo(0), Error);
  EXPECT_EQ(os::read_file(path), "libnewer.so\n");

  EXPECT_TRUE(os::write_file(path, "libone.so\n"));
  sandbox.session().undo(0);
  EXPECT_FALSE(os::exists(path + std::string(kAsideSuffix)));
}

TEST(Session, RefusesANameThatTheJournalCouldNotGiveBack) {
  const Sandbox sandbox;
  EXPECT_THROW(sandbox.fix({{ChangeKind::write_file, sandbox.at("caf\xe9.icd"), ""}}), Error);
}

TEST(Session, TakesBackAFixFromAJournalOfFormat1) {
  const Sandbox sandbox;
  const Tree original = sandbox.tree();
  const std::string sample = os::read_file(TESTS_FOLDER "/repair/journal-format-1.json").value();
  EXPECT_TRUE(os::make_folders(sandbox.at("state/cldoctor")));
  EXPECT_TRUE(os::write_file(sandbox.at("state/cldoctor/journal.json"), replace_all(sample, "/ROOT/", sandbox.at(""))));
  const Journal journal = read_journal(sandbox.at("state/cldoctor"));
  ASSERT_EQ(journal.fixes.size(), 1U);
  for (const Step& step : journal.fixes[0].steps) take_step(step);

  EXPECT_EQ(os::read_file(sandbox.at("vendors/binary.icd")), "/opt/acme/libacme.so.1\n");
  EXPECT_EQ(repairs_in(journal).at(0).left_out.at(0).code, "driver-crashes");
  EXPECT_EQ(repairs_in(journal).at(0).variables.at(0).how, Assign::append);
  EXPECT_EQ(last_fix_on(journal, "node1"), 0U);
  EXPECT_EQ(last_fix_on(journal, "node2"), std::nullopt);
  sandbox.session().undo(0);
  EXPECT_EQ(sandbox.tree(), original);
}

}  // namespace
}  // namespace cldoctor::repair
