#include "os/process.hpp"

namespace cldoctor::os {

Expected<Captured> capture(const Command& command, Seconds limit, std::size_t max_bytes) {
  Captured captured;
  const auto keep_in = [max_bytes](std::string& text) {
    return [&text, max_bytes](std::string_view bytes) { text += bytes.substr(0, max_bytes - text.size()); };
  };
  const auto exit = supervise(command, limit, {.output = keep_in(captured.output), .errors = keep_in(captured.errors)});
  if (!exit) return tl::make_unexpected(exit.error());
  captured.exit = *exit;
  return captured;
}

}  // namespace cldoctor::os
