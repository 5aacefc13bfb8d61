// What a probe tells its parent, a line of JSON each. It speaks before each step, so the last message names the step
// that killed it.
#pragma once

#include "model/probe_result.hpp"

namespace cldoctor::probe {

CLDOCTOR_ENUM(MessageKind, begin, load_error, platforms_error, platform, devices_error, device, verdict, finished)

struct Message {
  MessageKind kind = MessageKind::begin;
  Stage stage = Stage::load;  // begin
  std::string library;        // begin, load_error
  std::string text;           // load_error
  int error = 0;              // platforms_error, devices_error
  int device_number = -1;     // begin, verdict: counted across platforms
  std::optional<Platform> platform;
  std::optional<Device> device;    // of the latest platform
  std::optional<Failure> failure;  // verdict
  CLDOCTOR_FIELDS(kind, stage, library, text, error, device_number, platform, device, failure)
};

// Also written to standard error with each stage's name, to date the dynamic linker's lines there.
inline constexpr std::string_view kStageMark = "\x01stage ";

}  // namespace cldoctor::probe
