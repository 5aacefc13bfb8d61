#include "opencl/functions.hpp"

#include <gtest/gtest.h>

#include <map>

namespace cldoctor::opencl {

TEST(Functions, HaveTheSlotsOfTheKhronosHeader) {
  const FunctionTypes table{};
  const auto place_of = [&](const void* member) {
    return static_cast<std::size_t>(static_cast<const char*>(member) - reinterpret_cast<const char*>(&table)) /
           sizeof(void*);
  };
  std::map<std::size_t, std::size_t> places;
#define NOTE_PLACE(place, name, version, arity) places[place] = place_of(&table.name);
  CLDOCTOR_CL_FUNCTIONS(NOTE_PLACE)
  places.erase(slot::clGetKernelSuggestedLocalWorkSize);
  ASSERT_EQ(places.size(), 133U);
  for (const auto& [ours, theirs] : places) EXPECT_EQ(ours, theirs) << function_in_slot(ours)->name;
}

}  // namespace cldoctor::opencl
