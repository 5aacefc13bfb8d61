#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/lists.hpp"
#include "cli/check_flags.hpp"
#include "cli/output.hpp"
#include "info/gather.hpp"
#include "info/listing.hpp"
#include "opencl/properties.hpp"

namespace cldoctor::cli {
namespace {

probe::DevicePosition device_position_in(const std::string& typed) {
  const Strings parts = split(typed, ':');
  const auto number = [&](std::size_t i) { return parts.size() == 2 ? parse_integer(parts[i]).value_or(-1) : -1; };
  if (std::min(number(0), number(1)) < 0 || std::max(number(0), number(1)) > 0xFFFF) {
    throw UsageError(
        fmt::format("--device takes the numbers of a platform and of a device, such as 0:1, not \"{}\". "
                    "`cldoctor info -l` shows them.",
                    typed));
  }
  return {static_cast<unsigned>(number(0)), static_cast<unsigned>(number(1))};
}

std::string property_part_in(const std::string& typed) {
  std::string part(trim(typed));
  for (char& letter : part) {
    letter = letter == '-' || letter == ' ' ? '_' : static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  }
  for (const auto table : {opencl::platform_properties(), opencl::device_properties(), opencl::loader_properties()}) {
    if (any(table, [&](const opencl::Property& property) { return contains(property.name, part); })) return part;
  }
  throw UsageError(fmt::format("No property has \"{}\" in its name. `cldoctor info --raw -A` shows them all.", typed));
}

info::Layout layout_from(const Arguments& arguments) {
  info::Layout layout = {.json = arguments.has("--json"), .names_only = arguments.has("--list")};
  for (const std::string& typed : arguments.values("--device")) layout.devices.push_back(device_position_in(typed));
  for (const std::string& typed : arguments.values("--prop")) layout.properties.push_back(property_part_in(typed));
  layout.raw = (arguments.has("--raw") && !arguments.has("--human")) || layout.json || !layout.properties.empty();
  return layout;
}

probe::Inquiry inquiry_for(const info::Layout& layout, const Arguments& arguments) {
  return {.reach = arguments.has("--always-all-props") ? probe::Reach::all
                   : arguments.has("--all-props")      ? probe::Reach::all_that_answer
                                                       : probe::Reach::promised,
          .names_only = layout.names_only,
          .build_kernel = layout.shows_property("CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"),
          .offline = arguments.has("--offline"),
          .null_platform = arguments.has("--null-platform"),
          .try_defaults = !layout.raw && layout.shows_everything(),
          .only = layout.devices};
}

void require_devices(const info::Layout& layout, const std::vector<probe::PlatformSheet>& platforms) {
  for (const probe::DevicePosition at : layout.devices) {
    if (at.platform < platforms.size()) {
      const probe::PlatformSheet& platform = platforms[at.platform];
      if (at.device < platform.devices.size()) continue;
      if (platform.offline_devices && at.device < platform.offline_devices->size()) continue;
    }
    throw UsageError(fmt::format("There is no device {}:{}. `cldoctor info -l` lists them.", at.platform, at.device));
  }
}

int run_info(const Arguments& arguments) {
  const info::Layout layout = layout_from(arguments);
  const os::Seconds step_limit = options_from(arguments).timeout;
  const info::Gathered gathered = info::gather(subject_from(arguments), inquiry_for(layout, arguments), step_limit);
  const auto& platforms = gathered.inventory.platforms;
  for (const std::string& line : split(trim(gathered.output), '\n')) print(render::printable(line) + "\n", stderr);
  print(layout.json ? info::listing_as_json(gathered.inventory, layout, gathered.problems)
                    : info::listing_as_text(gathered.inventory, layout));

  for (const std::string& problem : gathered.problems) complain(problem);
  const bool has_devices = any(platforms, [](const probe::PlatformSheet& one) { return !one.devices.empty(); });
  const std::string doctor =
      arguments.has("--for") ? "cldoctor --for " + shell_quote(arguments.value("--for")) : "cldoctor";
  if (platforms.empty() || (!has_devices && layout.devices.empty())) {
    complain(fmt::format("There is no OpenCL {}. Run `{}` to find out why.", platforms.empty() ? "platform" : "device",
                         doctor));
  } else if (!gathered.problems.empty()) {
    complain(fmt::format("Run `{}` for the cause and a cure.", doctor));
  }
  require_devices(layout, platforms);
  return kExitOk;
}

}  // namespace

Command info_command() {
  return {.name = "info",
          .summary = "Show every property of every platform and device, as clinfo does",
          .details =
              "Takes clinfo's flags, and prints what it prints for --list, --raw and --json. A driver that "
              "crashes or hangs costs only its own part of the output.",
          .flags = {{"--list", "", "Only the names of the platforms and devices", "-l"},
                    {"--raw", "", "OpenCL's own names for properties and values"},
                    {"--json", "", "The raw form as JSON"},
                    {"--human", "", "Plain words (the default)"},
                    {"--device", "P:D", "Only device D of platform P; may be repeated", "-d"},
                    {"--prop", "NAME", "Only the properties that have this in their name; may be repeated"},
                    {"--all-props", "", "Also try the properties that a device does not promise", "-a"},
                    {"--always-all-props", "", "The same, and show those that fail", "-A"},
                    {"--offline", "", "Also AMD's offline devices"},
                    {"--null-platform", "", "Also the platform that a program gets when it names none"},
                    kForFlag,
                    kTimeoutFlag},
          .examples = {{"cldoctor info -l", "The platforms and devices, with their numbers"},
                       {"cldoctor info -d 0:0 --prop mem-size", "The sizes of one device's memories"},
                       {"cldoctor info --for ~/miniforge3/envs/science", "What an environment sees"}},
          .run = run_info};
}

}  // namespace cldoctor::cli
