#include "diagnose/narrow.hpp"

namespace cldoctor::diagnose {

Strings narrow(const Strings& items, const std::function<bool(const Strings&)>& holds) {
  Strings kept;
  // `holds` is true of the first `enough` items together with `kept`. The shortest such start ends in a needed item.
  for (std::size_t enough = items.size(); enough > 0 && (kept.empty() || !holds(kept));) {
    for (std::size_t too_few = 0; too_few + 1 < enough;) {
      const std::size_t middle = (too_few + enough) / 2;
      Strings trial(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(middle));
      trial.insert(trial.end(), kept.begin(), kept.end());
      (holds(trial) ? enough : too_few) = middle;
    }
    kept.insert(kept.begin(), items[--enough]);
  }
  return kept;
}

}  // namespace cldoctor::diagnose
