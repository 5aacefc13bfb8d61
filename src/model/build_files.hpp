// What a compiler and a linker need to build an OpenCL program. Running one needs neither.
#pragma once

#include "base/fields.hpp"
#include "base/text.hpp"

namespace cldoctor {

struct BuildFile {
  std::string path;
  std::string flag;  // that leads to it; empty where it is found without one
  CLDOCTOR_FIELDS(path, flag)
};

struct BuildFiles {
  std::vector<BuildFile> headers;    // CL/cl.h
  std::vector<BuildFile> libraries;  // libOpenCL.so or OpenCL.lib
  CLDOCTOR_FIELDS(headers, libraries)
};

}  // namespace cldoctor
