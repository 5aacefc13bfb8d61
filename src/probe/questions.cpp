#include "probe/questions.hpp"

#include <algorithm>

#include "base/hex.hpp"
#include "base/lists.hpp"
#include "opencl/answers.hpp"

namespace cldoctor::probe {
namespace {

using opencl::Shape;

constexpr std::size_t kLargestAnswer = 1 << 20;
constexpr std::string_view kOpenclVersions[] = {"1.1", "1.2", "2.0", "2.1", "3.0"};

// Zero where the driver must be asked.
std::size_t size_of_shape(Shape shape) {
  switch (shape) {
    case Shape::truth:
    case Shape::number:
    case Shape::hex:
    case Shape::version:
    case Shape::choice:
      return 4;
    case Shape::wide:
    case Shape::bits:
    case Shape::luid:
      return 8;
    case Shape::size_pair:
      return 2 * sizeof(std::size_t);
    case Shape::uuid:
    case Shape::pci_address:
      return 16;
    case Shape::amd_topology:
      return 24;
    default:
      return 0;
  }
}

cl_int ask_size(const opencl::Property& property, const InfoCall& call, std::size_t& size) {
  if (property.shape != Shape::peers) return call(property.code, 0, nullptr, &size);
  cl_uint peers = 0;
  const cl_int error = call(opencl::property_named("CL_DEVICE_NUM_P2P_DEVICES_AMD")->code, 4, &peers, nullptr);
  size = peers * sizeof(cl_device_id);
  return error;
}

}  // namespace

std::string failure_text(std::string_view what, cl_int error) {
  return std::string(what) + " : error " + std::to_string(error);
}

Answer ask_property(const opencl::Property& property, const InfoCall& call) {
  const std::string name(property.name);
  std::size_t size = size_of_shape(property.shape);
  cl_int error = size == 0 ? ask_size(property, call, size) : CL_SUCCESS;
  if (error != CL_SUCCESS) return {.name = name, .problem = failure_text("get " + name, error)};
  if (size > kLargestAnswer) return {.name = name, .problem = "the driver's answer is larger than 1 MiB"};
  std::string bytes(size, '\0');
  std::size_t given = size;
  if (size > 0) error = call(property.code, size, bytes.data(), &given);
  if (error != CL_SUCCESS) return {.name = name, .problem = failure_text("get " + name, error)};
  if (property.shape == Shape::wide && given == 4) bytes.resize(4);
  return {.name = name, .hex = to_hex(bytes)};
}

Answer ask_kernel(const opencl::Property& property, const OpenPlatform& platform, cl_device_id device) {
  const Api& api = platform.api;
  const std::string name(property.name);
  cl_int error = CL_SUCCESS;
  const auto failed = [&](std::string_view what) { return Answer{.name = name, .problem = failure_text(what, error)}; };
  const cl_context_properties where[] = {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform.id), 0};
  cl_context context = api.clCreateContext(where, 1, &device, nullptr, nullptr, &error);
  if (error != CL_SUCCESS) return failed("create context");
  const char* source = "kernel void twice(global float* x) { x[get_global_id(0)] *= 2; }";
  cl_program program = api.clCreateProgramWithSource(context, 1, &source, nullptr, &error);
  if (error == CL_SUCCESS) error = api.clBuildProgram(program, 1, &device, nullptr, nullptr, nullptr);
  if (error != CL_SUCCESS) return failed("build program");
  cl_kernel kernel = api.clCreateKernel(program, "twice", &error);
  if (error != CL_SUCCESS) return failed("create kernel");
  // Nothing is released: that takes some drivers long, and the process is about to end.
  std::string bytes(sizeof(std::size_t), '\0');
  error = api.clGetKernelWorkGroupInfo(kernel, device, property.code, bytes.size(), bytes.data(), nullptr);
  return error == CL_SUCCESS ? Answer{.name = name, .hex = to_hex(bytes)} : failed("get kernel info");
}

void Traits::learn(const Answer& answer) {
  if (!answer.problem.empty()) return;
  const std::string bytes = from_hex(answer.hex);
  const opencl::Property& property = *opencl::property_named(answer.name);
  if (answer.name == "CL_PLATFORM_VERSION" || answer.name == "CL_DEVICE_VERSION") {
    const Strings parts = words(opencl::as_text(bytes));  // "OpenCL", "3.0", ...
    for (const std::string_view version : kOpenclVersions) {
      if (parts.size() > 1 && parse_integer(parts[1].substr(0, 1)) && parts[1] >= version) terms_.emplace(version);
    }
  } else if (answer.name.ends_with("_EXTENSIONS")) {
    for (std::string& extension : words(opencl::as_text(bytes))) terms_.insert(std::move(extension));
  } else if (const std::uint64_t number = opencl::as_number(bytes); number != 0) {
    terms_.insert(answer.name);
    if (property.shape != Shape::bits) return;
    for (const opencl::Constant& bit : property.vocabulary->constants) {
      if ((number & bit.value) != 0) terms_.emplace(bit.name);
    }
  }
}

bool Traits::meet(std::string_view condition) const {
  const auto holds = [&](std::string_view term) {
    return term.starts_with('!') ? !terms_.contains(term.substr(1)) : terms_.contains(term);
  };
  return all(words(condition), [&](const std::string& choices) { return any(split(choices, '|'), holds); });
}

Traits Traits::of_device() const {
  Traits traits;
  for (const std::string_view version : kOpenclVersions) {
    if (terms_.contains(version)) traits.terms_.insert("platform" + std::string(version));
  }
  return traits;
}

}  // namespace cldoctor::probe
