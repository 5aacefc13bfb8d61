#include "opencl/errors.hpp"

#include <CL/cl_ext.h>
#include <gtest/gtest.h>

#include "opencl/error_table.hpp"

namespace cldoctor::opencl {

TEST(Errors, AreNamedAsInTheHeaders) {
  EXPECT_EQ(error_name(CL_DEVICE_NOT_FOUND), "CL_DEVICE_NOT_FOUND");
  EXPECT_EQ(error_name(CL_PLATFORM_NOT_FOUND_KHR), "CL_PLATFORM_NOT_FOUND_KHR");
  EXPECT_EQ(error_name(-1010), "CL_INVALID_DX9_MEDIA_ADAPTER_KHR");
  EXPECT_EQ(error_name(-9999), "-9999");
}

TEST(Errors, AreFoundByNameAsPeopleTypeThem) {
  for (const ErrorCode& error : kErrorCodes) EXPECT_EQ(error_named(error.name), error.code);
  EXPECT_EQ(error_named(" device_not_found\n"), CL_DEVICE_NOT_FOUND);
  EXPECT_EQ(error_named("PLATFORM_NOT_FOUND"), CL_PLATFORM_NOT_FOUND_KHR);
  EXPECT_EQ(error_named("NOT_FOUND"), std::nullopt);
  EXPECT_EQ(error_named(""), std::nullopt);
}

}  // namespace cldoctor::opencl
