#pragma once

#include <functional>

#include "base/text.hpp"

namespace cldoctor::diagnose {

// Given that `holds` is true of all the items and false of none, a set that it is true of and from which no item can be
// dropped. It keeps the order, and asks about k log n times for a set of k.
Strings narrow(const Strings& items, const std::function<bool(const Strings&)>& holds);

}  // namespace cldoctor::diagnose
