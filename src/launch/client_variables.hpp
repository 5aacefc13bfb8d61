// Where a program keeps its own loader, as on Windows, the clients' own variables are what chooses its device.
#pragma once

#include "launch/decision.hpp"

namespace cldoctor::launch {

// Names the plan's best device in PYOPENCL_CTX and OPENCV_OPENCL_DEVICE, unless the user's own choice stands, and adds
// a notice where other programs can still take a device that the plan leaves out.
void choose_through_clients(Decision& decision, const Result& result, const Need& need);

}  // namespace cldoctor::launch
