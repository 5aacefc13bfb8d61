// Questions about a whole list, without the iterators.
#pragma once

#include <algorithm>
#include <iterator>
#include <utility>

namespace cldoctor {

template <class List, class Test>
bool any(const List& list, Test test) {
  return std::any_of(std::begin(list), std::end(list), test);
}

template <class List, class Test>
bool all(const List& list, Test test) {
  return std::all_of(std::begin(list), std::end(list), test);
}

template <class List, class Value>
bool has(const List& list, const Value& value) {
  return std::find(std::begin(list), std::end(list), value) != std::end(list);
}

// The first item that passes, or null.
template <class List, class Test>
auto* first(List& list, Test test) {
  const auto found = std::find_if(std::begin(list), std::end(list), test);
  return found == std::end(list) ? nullptr : &*found;
}

template <class List>
void append(List& list, List more) {
  list.insert(list.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

template <class List>
void add_once(List& list, typename List::value_type value) {
  if (!has(list, value)) list.push_back(std::move(value));
}

}  // namespace cldoctor
