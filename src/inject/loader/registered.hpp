// Finds drivers and layers where the standard loaders do.
#pragma once

namespace cldoctor::loader {

using UseLibrary = void (*)(const char* library);

bool ends_with(const char* text, const char* suffix);
// Null where the variable is not set, or empty, or the program has raised privileges.
const char* setting(const char* variable);
// The elements of a list with `:` between them.
void for_each_listed(const char* list, UseLibrary use);
// The first line of each file that ends in `suffix`, in the order of their names.
void for_each_registered(const char* folder, const char* suffix, UseLibrary use);

// Offers every platform of every registered driver, as a loader without a plan does.
void load_registered_drivers();

}  // namespace cldoctor::loader
