#pragma once

#include "inject/loader/table.hpp"

namespace cldoctor::loader {

// A layer over `below` that prints each call that fails on standard error.
const Table* tracing_table(const Table* below);

}  // namespace cldoctor::loader
