#include "info/listing.hpp"
#include "info/values.hpp"

namespace cldoctor::info {
namespace {

void write_answers(JsonWriter out, const probe::Answers& answers, const Layout& layout) {
  out.object();
  for (const probe::Answer& answer : answers) {
    if (layout.shows_property(answer.name)) value_of(answer).write(out.member(answer.name));
  }
}

void write_platform(JsonWriter out, const probe::PlatformSheet& platform, const Layout& layout) {
  if (layout.names_only) {
    out.text(text_of(platform.answers, "CL_PLATFORM_NAME"));
  } else {
    write_answers(out, layout.shows_surroundings() ? platform.answers : probe::Answers{}, layout);
  }
}

void write_devices(JsonWriter out, std::size_t platform, const std::vector<probe::Answers>& devices,
                   const Layout& layout) {
  out.list();
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (!layout.shows_device(platform, i)) continue;
    if (layout.names_only) {
      out.item().text(text_of(devices[i], "CL_DEVICE_NAME"));
    } else {
      write_answers(out.item(), devices[i], layout);
    }
  }
}

void write_inventory(JsonWriter out, const probe::Inventory& inventory, const Layout& layout) {
  out.member("platforms").list();
  if (!inventory.platforms.empty()) out.member("devices").list();
  for (std::size_t i = 0; i < inventory.platforms.size(); ++i) {
    if (!layout.shows_platform(i)) continue;
    const probe::PlatformSheet& platform = inventory.platforms[i];
    write_platform(out.member("platforms").item(), platform, layout);
    JsonWriter lists = out.member("devices").item();
    write_devices(lists.member("online"), i, platform.devices, layout);
    if (platform.offline_devices) write_devices(lists.member("offline"), i, *platform.offline_devices, layout);
  }
  if (layout.shows_surroundings() && !inventory.loader.empty()) {
    write_answers(out.member("icd_loader"), inventory.loader, layout);
    out.member("icd_loader").member("_detected_version").text(inventory.loader_version);
  }
}

}  // namespace

std::string listing_as_json(const probe::Inventory& inventory, const Layout& layout, const Strings& problems) {
  const auto write = [&](JsonWriter out) {
    write_inventory(out, inventory, layout);
    if (!problems.empty()) write_value(out.member("problems"), problems);
  };
  return write_json(write, -1) + "\n";
}

}  // namespace cldoctor::info
