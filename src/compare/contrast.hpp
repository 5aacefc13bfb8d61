// What sets a group of machines apart from the healthy ones.
#pragma once

#include <map>

#include "compare/differences.hpp"

namespace cldoctor::compare {

// How many machines of a group have each fact. Equal facts must be one object, which outlives the tally.
class Tally {
 public:
  void add(const std::vector<const Fact*>& facts);

  // The subjects on which hardly any machine of `healthy` agrees with any of ours, with each side's commonest value.
  Differences apart_from(const Tally& healthy) const;

  // Call it once all are added, on the tally that others are compared with.
  void find_the_usual();

 private:
  using Key = std::pair<Topic, std::string_view>;
  struct Values {
    std::map<std::string_view, std::size_t> counts;
    std::size_t total = 0;
    const Fact* commonest = nullptr;
  };

  // How many machines could have had it.
  std::size_t witnesses(const Values& values) const;

  std::map<Key, Values> subjects_;
  std::size_t machines_ = 0;
  std::size_t machines_with_features_ = 0;
  std::vector<const Fact*> usual_;  // what nearly all have
};

}  // namespace cldoctor::compare
