#include "repair/journal.hpp"

#include "base/json.hpp"
#include "base/lists.hpp"
#include "os/edit.hpp"
#include "repair/error.hpp"

namespace cldoctor::repair {
namespace {

constexpr std::size_t kLargestJournal = 64 << 20;

std::string journal_file(const std::string& folder) { return join_path(folder, "journal.json"); }

[[noreturn]] void refuse_journal(const std::string& path, std::string_view problem) {
  throw BadJournal(fmt::format(
      "Cannot read the journal {}: {}. Nothing was changed. Restore it from a backup, or move it away to start "
      "afresh; the fixes that it records then stay in place.",
      path, problem));
}

bool is_whole(const Step& step) {
  const bool aside_is_near = step.was != Was::aside || step.old.starts_with(step.change.path);
  return (is_absolute(step.change.path) || is_in_registry(step.change)) && aside_is_near;
}

}  // namespace

Journal read_journal(const std::string& folder) {
  const std::string path = journal_file(folder);
  const auto text = os::read_file(path, kLargestJournal);
  if (!text && os::means_absent(text.error())) return {.format = kJournalFormat};
  if (!text) refuse_journal(path, text.error().message());
  Journal journal;
  const auto read = read_json(*text, [&](const JsonReader& in) {
    if (const auto format = in.member("format")) read_value(*format, journal.format);
    if (journal.format == kJournalFormat) read_value(in, journal);
  });
  if (!read) refuse_journal(path, read.error());
  if (journal.format > kJournalFormat) {
    throw BadJournal(
        fmt::format("The journal {} has format {}, from a newer cldoctor. Use that one; nothing was changed.", path,
                    journal.format));
  }
  if (journal.format < 1) refuse_journal(path, "it has no format number");
  if (!all(journal.fixes, [](const Fix& fix) { return all(fix.steps, is_whole); })) {
    refuse_journal(path, "one of its steps names no file");
  }
  return journal;
}

void write_journal(const std::string& folder, const Journal& journal) {
  const std::string path = journal_file(folder);
  if (!journal.fixes.empty()) return must(os::replace_with_file(path, to_json(journal, 1) + "\n"), "write", path);
  for (const std::string& file : {path + std::string(os::kDraftSuffix), path}) {
    if (os::link_info(file)) must(os::remove_entry(file), "remove", file);
  }
}

std::vector<Repair> repairs_in(const Journal& journal) {
  std::vector<Repair> repairs;
  for (const Fix& fix : journal.fixes) {
    if (fix.progress != Progress::applied) continue;
    for (const Repair& repair : fix.repairs) {
      std::erase_if(repairs, [&](const Repair& older) { return older.folder == repair.folder; });
      repairs.push_back(repair);
    }
  }
  return repairs;
}

}  // namespace cldoctor::repair
