#include "compare/contrast.hpp"

#include "base/lists.hpp"

namespace cldoctor::compare {
namespace {

// One odd machine among twenty healthy ones does not make a difference harmless.
bool is_rare(std::size_t count, std::size_t among) { return count * 20 <= among; }

}  // namespace

void Tally::add(const std::vector<const Fact*>& facts) {
  ++machines_;
  if (any(facts, [](const Fact* fact) { return fact->topic == Topic::cpu_feature; })) ++machines_with_features_;
  for (const Fact* fact : facts) {
    Values& values = subjects_[{fact->topic, fact->subject}];
    ++values.total;
    const std::size_t count = ++values.counts[fact->value];
    const Fact*& best = values.commonest;
    if (!best || std::pair(count, std::string_view(fact->value)) >
                     std::pair(values.counts[best->value], std::string_view(best->value))) {
      best = fact;
    }
  }
}

std::size_t Tally::witnesses(const Values& values) const {
  if (values.commonest->incidental) return values.total;
  return values.commonest->topic == Topic::cpu_feature ? machines_with_features_ : machines_;
}

void Tally::find_the_usual() {
  for (const auto& entry : subjects_) {
    const Values& values = entry.second;
    const std::size_t among = witnesses(values);
    if (!values.commonest->incidental && is_rare(among - values.total, among)) usual_.push_back(values.commonest);
  }
}

Differences Tally::apart_from(const Tally& healthy) const {
  const bool features_known = machines_with_features_ > 0 && healthy.machines_with_features_ > 0;
  Differences differences;
  const auto add = [&](const Fact& fact, std::optional<std::string> ours, std::optional<std::string> theirs) {
    if (fact.topic == Topic::finding || (fact.topic == Topic::cpu_feature && !features_known)) return;
    differences.push_back({fact.topic, fact.subject, std::move(ours), std::move(theirs)});
  };
  if (healthy.machines_ == 0) return {};
  for (const Fact* fact : healthy.usual_) {
    if (!subjects_.contains({fact->topic, fact->subject})) add(*fact, std::nullopt, fact->value);
  }
  for (const auto& [key, ours] : subjects_) {
    const Fact& fact = *ours.commonest;
    if (ours.total < machines_) continue;
    const auto found = healthy.subjects_.find(key);
    if (found == healthy.subjects_.end()) {
      if (!fact.incidental) add(fact, fact.value, std::nullopt);
      continue;
    }
    const Values& theirs = found->second;
    std::size_t alike = 0;
    for (const auto& value : ours.counts)
      alike += theirs.counts.contains(value.first) ? theirs.counts.at(value.first) : 0;
    const std::size_t among = healthy.witnesses(theirs);
    if (!is_rare(alike, among)) continue;
    add(fact, fact.value, theirs.total * 2 >= among ? std::optional(theirs.commonest->value) : std::nullopt);
  }
  return differences;
}

}  // namespace cldoctor::compare
