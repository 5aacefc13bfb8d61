// An OpenCL 1.2 driver whose table ends where 1.2 does, with text behind it. It fills a slot with a public name, which
// the dynamic linker binds to the loader's function of that name.
#include <CL/cl_icd.h>
#include <stddef.h>
#include <string.h>

static cl_icd_dispatch table;
static cl_icd_dispatch* object = &table;

static cl_int one(cl_uint room, void* out, cl_uint* count) {
  if (out && room) *(void**)out = &object;
  if (count) *count = 1;
  return CL_SUCCESS;
}

static cl_int about(cl_platform_id platform, cl_uint name, size_t room, void* out, size_t* size) {
  static const char kText[] = "OpenCL 1.2 old";
  if (out && room >= sizeof kText) memcpy(out, kText, sizeof kText);
  if (size) *size = sizeof kText;
  return platform && name ? CL_SUCCESS : CL_INVALID_VALUE;
}

static cl_int devices(void* platform, cl_device_type type, cl_uint room, void* out, cl_uint* count) {
  return platform && type ? one(room, out, count) : CL_INVALID_VALUE;
}

static void* make(void) { return &object; }

cl_int clFinish(cl_command_queue queue) { return queue ? 7 : 0; }

void* clGetExtensionFunctionAddress(const char* name) {
  const size_t end = offsetof(cl_icd_dispatch, clCreateCommandQueueWithProperties);
  memset((char*)&table + end, 'x', sizeof table - end);
  table.clGetPlatformInfo = about;
  *(void**)&table.clGetDeviceIDs = (void*)devices;
  *(void**)&table.clCreateContext = *(void**)&table.clCreateCommandQueue = (void*)make;
  table.clFinish = clFinish;
  return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void*)one : NULL;
}
