#pragma once

#include "inject/loader/table.hpp"

namespace cldoctor::loader {

// The address of the function that we export for this slot.
void* own_export(std::size_t place);

// The loader as the first layer sees it.
const Table* innermost_table();

}  // namespace cldoctor::loader
