// cl_loader_layers.
#pragma once

#include "inject/loader/table.hpp"

namespace cldoctor::loader {

// Stacks the user's layers on the loader, and the trace on top of those. The outermost table; null if there is none.
const Table* load_layers();

}  // namespace cldoctor::loader
