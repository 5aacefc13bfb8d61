// Fixes and undos, one process at a time. All of these throw Error.
#pragma once

#include <memory>

#include "repair/journal.hpp"

namespace cldoctor::repair {

class Session {
 public:
  // Waits for any other session on this journal, then rolls back whatever one was cut short in.
  explicit Session(std::string folder);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  // With no fix left, removes the journal and the folders made for it.
  ~Session();

  const Journal& journal() const { return journal_; }
  const std::vector<Fix>& rolled_back() const { return rolled_back_; }

  // Makes all the steps, which plan_steps() chose in this session, or none.
  void apply(Fix fix);
  // Changes nothing if that would lose somebody's work. What a later fix still needs is left to that one.
  void undo(std::size_t index);

 private:
  void lock();
  void release();
  void roll_back(std::size_t index);
  void save(Journal journal);

  std::string folder_;
  Strings made_folders_;
  std::shared_ptr<void> lock_;
  Journal journal_;
  std::vector<Fix> rolled_back_;
};

bool has_unfinished_fix(const Journal& journal);

// The fix that a plain `undo` on this host takes back.
std::optional<std::size_t> last_fix_on(const Journal& journal, const std::string& host);

}  // namespace cldoctor::repair
