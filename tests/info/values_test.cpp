// The shapes that only drivers which the tests do not have would give.
#include "info/values.hpp"

#include <gtest/gtest.h>

#include "base/hex.hpp"
#include "info/labels.hpp"

namespace cldoctor::info {
namespace {

template <class T>
std::string bytes_of(std::initializer_list<T> items) {
  return {reinterpret_cast<const char*>(items.begin()), items.size() * sizeof(T)};
}

std::string raw(const std::string& name, const std::string& bytes) { return value_of({name, to_hex(bytes)}).raw; }
std::string json(const std::string& name, const std::string& bytes) {
  return write_json(value_of({name, to_hex(bytes)}).write, -1);
}

TEST(Values, Addresses) {
  EXPECT_EQ(raw("CL_DEVICE_PCI_BUS_INFO_KHR", bytes_of<std::uint32_t>({1, 0xaf, 6, 2})), "PCI-E, 0001:af:06.2");
  EXPECT_EQ(raw("CL_DEVICE_TOPOLOGY_AMD", bytes_of<std::uint32_t>({1}) + std::string(17, '\0') + "\xc3\x01\x02"),
            "PCI-E, 0000:c3:01.2");
  EXPECT_EQ(raw("CL_DEVICE_UUID_KHR", "0123456789abcdef"), "30313233-3435-3637-3839-616263646566");
  EXPECT_EQ(raw("CL_DEVICE_LUID_KHR", "01234567"), "3031-323334353637");
}

TEST(Values, UnknownConstantsAreShownAsNumbers) {
  EXPECT_EQ(json("CL_DEVICE_TYPE", bytes_of<std::uint64_t>({0x104})),
            R"({"raw":260,"type":["CL_DEVICE_TYPE_GPU","0x100"]})");
  EXPECT_EQ(raw("CL_DEVICE_LOCAL_MEM_TYPE", bytes_of<std::uint32_t>({77})), "0x4d");
}

TEST(Values, WhatClinfoMisprintsIsRight) {
  EXPECT_EQ(raw("CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT", bytes_of<std::uint64_t>({0x20004})),
            "CL_GLOBAL_FP_ATOMIC_MIN_MAX_EXT | CL_LOCAL_FP_ATOMIC_ADD_EXT");
  const std::string family =
      bytes_of<std::uint64_t>({2, 1 << 26}) + bytes_of<std::uint32_t>({4}) + "ccs" + std::string(65, '\0');
  EXPECT_EQ(raw("CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL", family),
            "ccs:4:CL_QUEUE_PROFILING_ENABLE:CL_QUEUE_CAPABILITY_KERNEL_INTEL");
}

TEST(Values, InteropGroups) {
  EXPECT_EQ(raw("CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL", bytes_of<std::uint32_t>({0x2008, 0x200B, 0, 0x401D, 0})),
            "CL_GL_CONTEXT_KHR CL_WGL_HDC_KHR | CL_CONTEXT_D3D11_DEVICE_KHR");
}

TEST(Values, AnyAnswerToAnyPropertyGivesValidJson) {
  for (const opencl::Property& property : opencl::device_properties()) {
    EXPECT_FALSE(property_label(property.name).empty());
    for (const std::size_t size : {0, 3, 9, 200}) {
      const std::string text = json(std::string(property.name), std::string(size, '\xff'));
      EXPECT_TRUE(read_json(text, [](const JsonReader&) {})) << text;
    }
  }
}

TEST(Labels, ComeFromTheNames) {
  EXPECT_EQ(property_label("CL_DEVICE_LOCAL_MEM_BANKS_AMD"), "Local memory banks (AMD)");
}

}  // namespace
}  // namespace cldoctor::info
