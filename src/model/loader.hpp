// The library that programs call, libOpenCL.so.1 or OpenCL.dll, and that loads the drivers.
#pragma once

#include "base/fields.hpp"
#include "base/text.hpp"

namespace cldoctor {

// `driver` is a vendor's library that stands in the loader's place and reads no registrations.
CLDOCTOR_ENUM(LoaderFamily, none, ocl_icd, khronos, nvidia, cldoctor, driver, unknown)

struct Loader {
  LoaderFamily family = LoaderFamily::none;
  std::string path;
  std::string version;
  std::string found_through;  // "the linker's cache", "LD_LIBRARY_PATH", "RPATH", ...
  Strings default_folders;    // where it reads registrations when no variable says otherwise
  Strings folders;            // where it reads them in the target's environment
  std::string redirected_by;  // the variable that makes those two differ
  Strings variables_read;     // which of OCL_ICD_VENDORS, OCL_ICD_FILENAMES and their kin it honours
  bool reads_subfolders = false;
  Strings variables_refused;  // those that it would honour if the process were not elevated
  CLDOCTOR_FIELDS(family, path, version, found_through, default_folders, folders, redirected_by, variables_read,
                  reads_subfolders, variables_refused)
};

// Something that a file of the program's wants of the loader, and that the loader does not have.
struct LoaderGap {
  std::string wanted;  // a symbol version such as OPENCL_3.0, or a function
  std::string wanted_by;
  CLDOCTOR_FIELDS(wanted, wanted_by)
};

}  // namespace cldoctor
