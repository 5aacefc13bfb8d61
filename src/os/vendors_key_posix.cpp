#include "os/vendors_key.hpp"

namespace cldoctor::os {

bool show_vendors_key(const std::string& /*loader*/, const std::vector<std::string>& /*drivers*/) { return false; }

}  // namespace cldoctor::os
