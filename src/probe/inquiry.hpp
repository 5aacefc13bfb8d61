// The probe behind `info`: it asks for every property, and hands the answers over as they came.
#pragma once

#include <optional>

#include "probe/request.hpp"

namespace cldoctor::probe {

// The hidden first argument that makes cldoctor this probe. The Inquiry follows, as JSON.
inline constexpr std::string_view kInquirySubcommand = "__inquire";

// The place of all that happens before the platforms are known.
inline constexpr std::string_view kListingPlace = "the list of platforms";

// Which properties are asked for, beside those that the version and the extensions promise.
CLDOCTOR_ENUM(Reach, promised, all_that_answer, all)

struct DevicePosition {
  unsigned platform = 0;
  unsigned device = 0;
  CLDOCTOR_FIELDS(platform, device)

  bool operator==(const DevicePosition&) const = default;
};

// A question that an earlier probe did not survive.
struct Gap {
  std::string place;      // "platform 0", "device 0:1", ...
  std::string question;   // a property's or a function's name
  bool and_rest = false;  // nothing more is asked at that place
  std::string reason;     // "the driver crashed (SIGSEGV)"
  CLDOCTOR_FIELDS(place, question, and_rest, reason)
};

struct Inquiry {
  Request request;
  Reach reach = Reach::promised;
  bool names_only = false;
  bool build_kernel = true;
  bool offline = false;        // AMD's devices that can be compiled for and are not there
  bool null_platform = false;  // the default platform, once more, as the last
  bool try_defaults = false;   // what the calls do that name no platform
  std::vector<DevicePosition> only;
  std::vector<Gap> gaps;
  CLDOCTOR_FIELDS(request, reach, names_only, build_kernel, offline, null_platform, try_defaults, only, gaps)
};

struct Answer {
  std::string name;
  std::string hex;      // the bytes that the driver gave
  std::string problem;  // why there are none
  CLDOCTOR_FIELDS(name, hex, problem)
};

using Answers = std::vector<Answer>;

struct PlatformSheet {
  Answers answers;
  std::vector<Answers> devices;  // those that were not asked for have no answers
  std::optional<std::vector<Answers>> offline_devices;
  Strings problems;  // why a list of devices is missing
  CLDOCTOR_FIELDS(answers, devices, offline_devices, problems)
};

struct Inventory {
  std::vector<PlatformSheet> platforms;
  bool ends_with_null_platform = false;
  Answers defaults;  // text, by the call that was tried
  Answers loader;
  std::string loader_version;  // "3.0", by the functions that it has
  std::string problem;         // why no platform could be listed
  CLDOCTOR_FIELDS(platforms, ends_with_null_platform, defaults, loader, loader_version, problem)
};

// On its channel the child sends "PLACE\tQUESTION\n" before each question, and at the end one line: the Inventory.
[[noreturn]] void inquire(std::string_view inquiry_json);

}  // namespace cldoctor::probe
