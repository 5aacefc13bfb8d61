#pragma once

#include <string>
#include <string_view>

namespace cldoctor {

// Cuts a stream that comes in pieces into lines. Memory is bounded: the excess of a longer line is dropped.
class LineSplitter {
 public:
  explicit LineSplitter(std::size_t max_line) : max_line_(max_line) {}

  template <class OnLine>
  void feed(std::string_view bytes, OnLine on_line) {
    while (!bytes.empty()) {
      const std::size_t end = bytes.find('\n');
      unfinished_ += bytes.substr(0, end).substr(0, max_line_ - unfinished_.size());
      if (end == std::string_view::npos) return;
      on_line(std::string_view(unfinished_));
      unfinished_.clear();
      bytes.remove_prefix(end + 1);
    }
  }

 private:
  std::size_t max_line_;
  std::string unfinished_;
};

}  // namespace cldoctor
