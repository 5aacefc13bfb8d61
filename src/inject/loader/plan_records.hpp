// Reads the text of a plan (inject/plan_format.hpp). Any text is safe to pass.
#pragma once

#include <cstdio>
#include <cstring>

#include "inject/loader/list.hpp"
#include "inject/plan_format.hpp"

namespace cldoctor::loader {

// The length of the records before the sum; 0 for a damaged plan.
inline std::size_t sound_length(const char* plan) {
  const char* last = std::strrchr(plan, ';');
  if (!last || !inject::after(plan, inject::kPlanStart)) return 0;
  const std::size_t length = last + 1 - plan;
  char sum[16];
  std::snprintf(sum, sizeof sum, "sum=%08x", inject::plan_checksum(plan, length));
  return std::strcmp(last + 1, sum) == 0 ? length : 0;
}

inline void unescape(char* text) {
  char* out = text;
  for (; *text; ++text) {
    if (text[0] == '%' && text[1] && text[2]) {
      const char digits[] = {text[1], text[2], '\0'};
      *out++ = static_cast<char>(std::strtol(digits, nullptr, 16));
      text += 2;
    } else {
      *out++ = *text;
    }
  }
  *out = '\0';
}

// Calls on_driver(path) and on_device(namesakes, name) in the plan's order; neither for a damaged plan.
template <class OnDriver, class OnDevice>
void read_plan_records(const char* plan, OnDriver on_driver, OnDevice on_device) {
  const std::size_t length = sound_length(plan);
  List<char> records;
  records.resize(length + 1);
  std::memcpy(records.begin(), plan, length);
  char* rest = records.begin();
  while (char* record = strsep(&rest, ";")) {
    unescape(record);
    if (const char* path = inject::after(record, "driver=/")) on_driver(path - 1);
    if (const char* device = inject::after(record, "device=")) {
      char* comma = nullptr;
      const long namesakes = std::strtol(device, &comma, 10);
      if (*comma == ',' && namesakes >= 0) on_device(namesakes, comma + 1);
    }
  }
}

}  // namespace cldoctor::loader
