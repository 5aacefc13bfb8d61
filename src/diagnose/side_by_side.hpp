#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace cldoctor::diagnose {

// Calls work(item) for each, several at a time, and passes on the first exception.
template <class Item, class Work>
void side_by_side(const std::vector<Item>& items, Work work) {
  // Most probes wait more than they compute, but each may map a whole compiler.
  constexpr std::size_t kAtOnce = 8;
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    for (std::size_t i = next++; i < items.size(); i = next++) work(items[i]);
  };
  std::vector<std::future<void>> workers;
  for (std::size_t i = 1; i < std::min(items.size(), kAtOnce); ++i) {
    workers.push_back(std::async(std::launch::async, take_turns));
  }
  take_turns();
  for (auto& worker : workers) worker.get();
}

}  // namespace cldoctor::diagnose
