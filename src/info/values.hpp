// One answer, in each of the three forms of output.
#pragma once

#include "base/json.hpp"
#include "probe/inquiry.hpp"

namespace cldoctor::info {

struct Value {
  std::string raw;                        // as `clinfo --raw` has it
  Strings human;                          // its lines
  std::function<void(JsonWriter)> write;  // as `clinfo --json` has it
};

Value value_of(const probe::Answer& answer);

// The raw form of the answer of this name; empty if there is none.
std::string text_of(const probe::Answers& answers, std::string_view name);

}  // namespace cldoctor::info
