// Asks a driver for one property.
#pragma once

#include <functional>
#include <set>

#include "opencl/properties.hpp"
#include "probe/api.hpp"
#include "probe/inquiry.hpp"

namespace cldoctor::probe {

// clGetDeviceInfo or its kin, bound to its object: (code, room, out, size).
using InfoCall = std::function<cl_int(cl_uint, std::size_t, void*, std::size_t*)>;

Answer ask_property(const opencl::Property& property, const InfoCall& call);
// For Shape::of_kernel.
Answer ask_kernel(const opencl::Property& property, const OpenPlatform& platform, cl_device_id device);
// "WHAT : error -30", the end of which is as clinfo writes it.
std::string failure_text(std::string_view what, cl_int error);

// What the answers so far say of a platform or device, in the terms of Property::condition.
class Traits {
 public:
  void learn(const Answer& answer);
  bool meet(std::string_view condition) const;
  // What a device of this platform starts with.
  Traits of_device() const;

 private:
  std::set<std::string, std::less<>> terms_;
};

}  // namespace cldoctor::probe
