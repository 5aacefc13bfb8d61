// Stands a corrected copy in for a driver's table where calling through it would crash.
#pragma once

#include "inject/loader/table.hpp"

namespace cldoctor::loader {

// The table of a cl_khr_icd 1.0 platform, less what lies past its end, and with the driver's own function wherever the
// dynamic linker bound a slot to our export of the same name, which would call itself for ever.
const Table* mended_table(void* library, cl_platform_id platform);

bool any_table_mended();

// What to call for this object; null where its driver lacks the function.
void* driver_function(const void* handle, std::size_t slot);

}  // namespace cldoctor::loader
