#include "probe/inquiry.hpp"

#include <cstdio>

#include "base/hex.hpp"
#include "base/json.hpp"
#include "base/lists.hpp"
#include "opencl/errors.hpp"
#include "os/process.hpp"
#include "probe/defaults.hpp"

namespace cldoctor::probe {
namespace {

using Names = std::vector<std::string_view>;

constexpr cl_context_properties kOfflineDevicesAmd = 0x403F;

class Interview {
 public:
  explicit Interview(Inquiry inquiry) : inquiry_(std::move(inquiry)) {}

  void conduct() {
    announce(std::string(kListingPlace), "clGetPlatformIDs");
    const Request& request = inquiry_.request;
    for (const std::string& library : request.preloads) load(library, {.global = true});
    const auto loader = load(request.loader, {.global = true});
    if (request.direct) {
      const auto driver = load(request.drivers.at(0), {});
      if (driver) ask_platforms(platforms_of_driver(*driver));
    } else if (loader) {
      ask_through(*loader);
    }
    channel_.send(to_json(inventory_) + "\n");
  }

 private:
  // A platform, a device or the loader.
  struct Witness {
    std::string place;
    InfoCall call;
    std::function<Answer(const opencl::Property&)> ask_kernel;
    Traits traits;
  };

  std::optional<os::Library> load(const std::string& path, os::LoadMode mode) {
    const auto library = os::Library::load(path, mode);
    if (!library) inventory_.problem = library.error();
    return library ? std::optional(*library) : std::nullopt;
  }

  // Says what comes next. Where an earlier probe died of it, returns why instead.
  std::string announce(const std::string& place, std::string_view question) {
    if (has(abandoned_, place)) return "not asked: the driver has stopped answering";
    const Gap* gap =
        first(inquiry_.gaps, [&](const Gap& one) { return one.place == place && one.question == question; });
    if (gap && gap->and_rest) abandoned_.push_back(place);
    if (!gap) channel_.send(place + "\t" + std::string(question) + "\n");
    return gap ? gap->reason : "";
  }

  Answer ask(Witness& witness, const opencl::Property& property) {
    const std::string refusal = announce(witness.place, property.name);
    if (!refusal.empty()) return {.name = std::string(property.name), .problem = refusal};
    const bool of_kernel = property.shape == opencl::Shape::of_kernel;
    Answer answer = of_kernel ? witness.ask_kernel(property) : ask_property(property, witness.call);
    witness.traits.learn(answer);
    return answer;
  }

  // `only`, if it is not empty, names all that is asked.
  Answers ask_table(Witness& witness, std::span<const opencl::Property> table, const Names& only) {
    Answers answers;
    for (const opencl::Property& property : table) {
      if (!only.empty() && !has(only, property.name)) continue;
      if (property.shape == opencl::Shape::of_kernel && !inquiry_.build_kernel) continue;
      if (!answers.empty() && has(abandoned_, witness.place)) break;
      const bool promised = witness.traits.meet(property.condition);
      if (!promised && inquiry_.reach == Reach::promised) continue;
      Answer answer = ask(witness, property);
      if (promised || answer.problem.empty() || inquiry_.reach == Reach::all) answers.push_back(std::move(answer));
    }
    return answers;
  }

  Answers ask_device(const std::string& place, const OpenPlatform& platform, cl_device_id id, const Traits& traits,
                     const Names& only) {
    Witness device = {place, [&](auto... rest) { return platform.api.clGetDeviceInfo(id, rest...); },
                      [&](const opencl::Property& property) { return ask_kernel(property, platform, id); },
                      traits.of_device()};
    if (inquiry_.names_only) return ask_table(device, opencl::device_properties(), {"CL_DEVICE_NAME"});
    // The extensions are shown last, and decide what else is asked.
    const Answer extensions = ask(device, *opencl::property_named("CL_DEVICE_EXTENSIONS"));
    if (has(abandoned_, place)) return {extensions};
    return ask_table(device, opencl::device_properties(), only);
  }

  std::vector<Answers> ask_devices(unsigned number, const OpenPlatform& platform, const std::vector<cl_device_id>& ids,
                                   const Traits& traits, bool offline) {
    // AMD's driver crashes when an offline device is asked for more.
    const Names of_offline = {"CL_DEVICE_NAME",
                              "CL_DEVICE_TYPE",
                              "CL_DEVICE_GFXIP_MAJOR_AMD",
                              "CL_DEVICE_GFXIP_MINOR_AMD",
                              "CL_DEVICE_MAX_WORK_GROUP_SIZE",
                              "CL_DEVICE_EXTENSIONS"};
    std::vector<Answers> devices(ids.size());
    for (unsigned i = 0; i < ids.size(); ++i) {
      if (!inquiry_.only.empty() && !has(inquiry_.only, DevicePosition{number, i})) continue;
      const std::string place =
          (offline ? "offline device " : "device ") + std::to_string(number) + ":" + std::to_string(i);
      devices[i] = ask_device(place, platform, ids[i], traits, offline ? of_offline : Names{});
    }
    return devices;
  }

  static DeviceList offline_devices_of(const OpenPlatform& platform) {
    const cl_context_properties wishes[] = {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform.id),
                                            kOfflineDevicesAmd, CL_TRUE, 0};
    DeviceList list;
    cl_context context =
        platform.api.clCreateContextFromType(wishes, CL_DEVICE_TYPE_ALL, nullptr, nullptr, &list.error);
    if (list.error == CL_SUCCESS) list.devices = devices_in_context(platform.api, context);
    return list;
  }

  PlatformSheet ask_platform(unsigned number, const OpenPlatform& platform) {
    Witness witness = {"platform " + std::to_string(number),
                       [&](auto... rest) { return platform.api.clGetPlatformInfo(platform.id, rest...); }};
    const Names only = inquiry_.names_only ? Names{"CL_PLATFORM_NAME", "CL_PLATFORM_EXTENSIONS"} : Names{};
    PlatformSheet sheet = {ask_table(witness, opencl::platform_properties(), only)};
    const auto devices = [&](const std::string& call, DeviceList (*list_of)(const OpenPlatform&), bool offline) {
      const DeviceList list = announce(witness.place, call).empty() ? list_of(platform) : DeviceList{};
      if (list.error != CL_SUCCESS) sheet.problems.push_back(call + " gave " + opencl::error_name(list.error));
      return ask_devices(number, platform, list.devices, witness.traits, offline);
    };
    sheet.devices = devices("clGetDeviceIDs", devices_of, false);
    if (inquiry_.offline && witness.traits.meet("cl_amd_offline_devices")) {
      sheet.offline_devices = devices("clCreateContextFromType", offline_devices_of, true);
    }
    return sheet;
  }

  void ask_platforms(const PlatformList& list) {
    if (list.error != CL_SUCCESS) inventory_.problem = "clGetPlatformIDs gave " + opencl::error_name(list.error);
    for (unsigned i = 0; i < list.platforms.size(); ++i) {
      const bool wanted =
          inquiry_.only.empty() || any(inquiry_.only, [&](DevicePosition at) { return at.platform == i; });
      inventory_.platforms.push_back(wanted ? ask_platform(i, list.platforms[i]) : PlatformSheet{});
    }
  }

  void ask_through(const os::Library& loader) {
    PlatformList list = platforms_of_loader(loader);
    inventory_.ends_with_null_platform = inquiry_.null_platform && !list.platforms.empty();
    if (inventory_.ends_with_null_platform) list.platforms.push_back({nullptr, api_of_loader(loader)});
    ask_platforms(list);
    if (inquiry_.names_only) return;
    if (inquiry_.try_defaults && !list.platforms.empty()) {
      for (const DefaultCall& call : default_calls(api_of_loader(loader))) {
        const std::string refusal = announce("the default platform", call.call);
        inventory_.defaults.push_back({call.call, refusal.empty() ? to_hex(call.outcome()) : "", refusal});
      }
    }
    inventory_.loader_version = loader_version_of(loader);
    if (!announce("the loader", "clGetExtensionFunctionAddress").empty()) return;
    Witness witness = {"the loader", loader_info_call(loader)};
    if (witness.call) inventory_.loader = ask_table(witness, opencl::loader_properties(), {});
  }

  Inquiry inquiry_;
  os::Channel channel_;
  Strings abandoned_;
  Inventory inventory_;
};

}  // namespace

void inquire(std::string_view inquiry_json) {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  const auto inquiry = from_json<Inquiry>(inquiry_json);
  if (!inquiry) os::exit_now(2);
  Interview(*inquiry).conduct();
  os::exit_now(0);
}

}  // namespace cldoctor::probe
