// A small OpenCL.dll for the tests under Wine, whose own DLL reads no registry. It has the habits of the Khronos loader
// that the tests depend on: ANSI names, 4 bytes for a value's data, and no OCL_ICD_FILENAMES when elevated.
// READS_VARIABLES and CHECKS_ELEVATION choose between the current build, conda's, and one from before 2019.
#include <windows.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "opencl/functions.hpp"

namespace {

namespace slot = cldoctor::opencl::slot;
using Word = std::uintptr_t;

constexpr cl_uint kMostPlatforms = 16;
cl_platform_id platforms[kMostPlatforms];
cl_uint platform_count = 0;

template <class Function>
Function* as(void* address) {
  return reinterpret_cast<Function*>(address);
}

void add_driver(const char* name) {
#if READS_VARIABLES
  const char* trace = std::getenv("OCL_ICD_ENABLE_TRACE");
  if (trace && std::strcmp(trace, "1") == 0) std::fprintf(stderr, "ICD trace: trying %s\n", name);
#endif
  if (GetModuleHandleA(name)) return;
  const HMODULE driver = LoadLibraryExA(name, nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
  auto* find = as<void*(const char*)>(reinterpret_cast<void*>(GetProcAddress(driver, "clGetExtensionFunctionAddress")));
  auto* list = driver && find ? as<decltype(clGetPlatformIDs)>(find("clIcdGetPlatformIDsKHR")) : nullptr;
  cl_uint count = 0;
  if (list && list(kMostPlatforms - platform_count, platforms + platform_count, &count) == CL_SUCCESS) {
    platform_count += count;
  }
}

#if READS_VARIABLES
bool refuses_variables() {
#if CHECKS_ELEVATION
  HANDLE token = nullptr;
  TOKEN_MANDATORY_LABEL label[8] = {};
  DWORD size = 0;
  return OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) &&
         GetTokenInformation(token, TokenIntegrityLevel, label, sizeof label, &size) &&
         *GetSidSubAuthority(label->Label.Sid, 0) > SECURITY_MANDATORY_MEDIUM_RID;
#else
  return false;
#endif
}
#endif

bool add_drivers() {
#if READS_VARIABLES
  char list[4096] = "";
  if (!refuses_variables()) GetEnvironmentVariableA("OCL_ICD_FILENAMES", list, sizeof list);
  char* rest = nullptr;
  for (char* name = strtok_s(list, ";", &rest); name; name = strtok_s(nullptr, ";", &rest)) add_driver(name);
#endif
  HKEY key = nullptr;
  if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, R"(SOFTWARE\Khronos\OpenCL\Vendors)", 0, KEY_READ, &key) != 0) return true;
  for (DWORD index = 0;; ++index) {
    char name[1024] = "";
    DWORD length = sizeof name;
    DWORD type = 0;
    DWORD off = 0;
    DWORD size = sizeof off;
    if (RegEnumValueA(key, index, name, &length, nullptr, &type, reinterpret_cast<BYTE*>(&off), &size) != 0) break;
    if (type == REG_DWORD && off == 0) add_driver(name);
  }
  RegCloseKey(key);
  return true;
}

cl_int list_platforms(cl_uint room, cl_platform_id* out, cl_uint* count) {
  [[maybe_unused]] static const bool added = add_drivers();
  for (cl_uint i = 0; out && i < room && i < platform_count; ++i) out[i] = platforms[i];
  if (count) *count = platform_count;
  return platform_count > 0 ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

// The object whose driver takes the call.
Word owner_of(std::size_t place, Word first, Word second, Word third) {
  if (place == slot::clCreateContext) return *reinterpret_cast<Word*>(third);
  if (place == slot::clWaitForEvents) return *reinterpret_cast<Word*>(second);
  if (place == slot::clCreateContextFromType && first != 0) return reinterpret_cast<Word*>(first)[1];
  return first != 0 ? first : reinterpret_cast<Word>(platforms[0]);
}

}  // namespace

// On x64 every OpenCL argument takes one word, and a function ignores those that it does not have.
#define PARAMETERS Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j
#define FORWARD(place, name, version, arity)                                                         \
  extern "C" __declspec(dllexport) Word forward_##name(PARAMETERS) __asm__(#name);                   \
  Word forward_##name(PARAMETERS) {                                                                  \
    if ((place) == slot::clGetPlatformIDs) {                                                         \
      return list_platforms(a, reinterpret_cast<cl_platform_id*>(b), reinterpret_cast<cl_uint*>(c)); \
    }                                                                                                \
    if ((place) == slot::clGetExtensionFunctionAddress) return 0;                                    \
    void** table = *reinterpret_cast<void***>(owner_of(place, a, b, c));                             \
    return as<Word(PARAMETERS)>(table[place])(a, b, c, d, e, f, g, h, i, j);                         \
  }
CLDOCTOR_CL_FUNCTIONS(FORWARD)
