// A user's OpenCL program. It picks a device, runs a new kernel, checks the result and prints "computed on NAME".
// Its habits are chosen by words, which README.md lists.
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef _WIN32
#include <windows.h>
#define OPEN(name) (void*)LoadLibraryA(name)
#define SYMBOL(library, name) (void*)GetProcAddress(library, name)
#define USUAL_LOADER "OpenCL.dll"
#else
#include <dlfcn.h>
#define OPEN(name) dlopen(name, RTLD_NOW)
#define SYMBOL(library, name) dlsym(library, name)
#define USUAL_LOADER "libOpenCL.so.1"
#endif

enum { kItems = 64, kMostPlatforms = 32 };

static char** arguments;

// The text after WORD= in the arguments, "" for a bare WORD, or null.
static const char* option(const char* word) {
  const size_t length = strlen(word);
  for (char** each = arguments; *each; ++each) {
    if (strncmp(*each, word, length) != 0) continue;
    if ((*each)[length] == '\0') return "";
    if ((*each)[length] == '=') return *each + length + 1;
  }
  return NULL;
}

static long number(const char* word, long otherwise) {
  return option(word) ? strtol(option(word), NULL, 10) : otherwise;
}

static void check(cl_int status, const char* step) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "%s failed: %d\n", step, status);
  exit(1);
}

#ifdef OPENS_LOADER
static void* function_named(const char* name) {
  static void* loader;
  if (!loader) loader = OPEN(option("loader") ? option("loader") : USUAL_LOADER);
  check(loader ? CL_SUCCESS : CL_INVALID_VALUE, "opening the loader");
  void* function = SYMBOL(loader, name);
  check(function ? CL_SUCCESS : CL_INVALID_VALUE, name);
  return function;
}
#define API(function) ((__typeof__(function)*)function_named(#function))
#else
#define API(function) function
#endif

static cl_device_type wanted_type(void) {
  if (option("gpu")) return CL_DEVICE_TYPE_GPU;
  return option("cpu") ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_ALL;
}

static void list_devices(const cl_platform_id* platforms, cl_uint platform_count) {
  for (cl_uint p = 0; p < platform_count; ++p) {
    cl_device_id devices[64];
    cl_uint count = 0;
    if (API(clGetDeviceIDs)(platforms[p], wanted_type(), 64, devices, &count) != CL_SUCCESS) continue;
    for (cl_uint d = 0; d < count && d < 64; ++d) {
      char name[256] = "";
      API(clGetDeviceInfo)(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
      printf("%u:%u %s\n", p, d, name);
    }
  }
  exit(0);
}

static cl_device_id search_platforms(void) {
  cl_platform_id platforms[kMostPlatforms];
  cl_uint count = 0;
  check(API(clGetPlatformIDs)(kMostPlatforms, platforms, &count), "clGetPlatformIDs");
  if (count > kMostPlatforms) count = kMostPlatforms;
  if (option("list")) list_devices(platforms, count);
  const cl_uint start = (cl_uint)number("platform", 0);
  const int only_one = option("first") || option("platform");
  cl_device_id device = NULL;
  cl_int status = CL_DEVICE_NOT_FOUND;
  for (cl_uint p = start; p < count && status == CL_DEVICE_NOT_FOUND && (p == start || !only_one); ++p) {
    status = API(clGetDeviceIDs)(platforms[p], wanted_type(), 1, &device, NULL);
  }
  check(status, "clGetDeviceIDs");
  return device;
}

static cl_context make_context(cl_device_id* device) {
  cl_int status = CL_SUCCESS;
  cl_context context = NULL;
  if (option("by-type")) {
    context = API(clCreateContextFromType)(NULL, wanted_type(), NULL, NULL, &status);
    check(status, "clCreateContextFromType");
    cl_device_id devices[64];
    check(API(clGetContextInfo)(context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL), "clGetContextInfo");
    *device = devices[0];
    return context;
  }
  if (option("null-platform")) {
    check(API(clGetDeviceIDs)(NULL, wanted_type(), 1, device, NULL), "clGetDeviceIDs");
  } else {
    *device = search_platforms();
  }
  context = API(clCreateContext)(NULL, 1, device, NULL, NULL, &status);
  check(status, "clCreateContext");
  return context;
}

static cl_kernel build_kernel(cl_context context, cl_device_id device, int salt) {
  char text[512];
  snprintf(text, sizeof text,
           "%skernel void work(global int* out) { %s i = get_global_id(0); out[(int)i] = i * 3 + %d; }",
           option("typo") ? "#error a slip of the pen\n" : "", option("double") ? "double" : "int", salt);
  const char* source = text;
  cl_int status = CL_SUCCESS;
  cl_program program = API(clCreateProgramWithSource)(context, 1, &source, NULL, &status);
  check(status, "clCreateProgramWithSource");
  check(API(clBuildProgram)(program, 1, &device, "", NULL, NULL), "clBuildProgram");
  cl_kernel kernel = API(clCreateKernel)(program, "work", &status);
  check(status, "clCreateKernel");
  return kernel;
}

static void compute(cl_context context, cl_device_id device) {
  cl_int status = CL_SUCCESS;
  cl_command_queue queue = option("modern") ? API(clCreateCommandQueueWithProperties)(context, device, NULL, &status)
                                            : API(clCreateCommandQueue)(context, device, 0, &status);
  check(status, "clCreateCommandQueue");
  const int salt = (int)number("salt", (long)((time(NULL) + clock()) % 999983));  // so that no cache holds the kernel
  cl_kernel kernel = build_kernel(context, device, salt);
  cl_int out[kItems] = {0};
  cl_mem buffer = API(clCreateBuffer)(context, CL_MEM_COPY_HOST_PTR, sizeof out, out, &status);
  check(status, "clCreateBuffer");
  check(API(clSetKernelArg)(kernel, 0, sizeof(cl_mem), &buffer), "clSetKernelArg");
  const size_t items = kItems;
  for (long left = number("launches", 1); left > 0; --left) {
    check(API(clEnqueueNDRangeKernel)(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL), "clEnqueueNDRangeKernel");
  }
  check(API(clEnqueueReadBuffer)(queue, buffer, CL_TRUE, 0, sizeof out, out, 0, NULL, NULL), "clEnqueueReadBuffer");
  for (int i = 0; i < kItems; ++i) check(out[i] == i * 3 + salt ? CL_SUCCESS : CL_INVALID_VALUE, "checking the result");
}

int main(int count, char** words) {
  arguments = words + (count > 0);
  cl_device_id device = NULL;
  cl_context context = make_context(&device);
  compute(context, device);
  char name[256] = "";
  API(clGetDeviceInfo)(device, CL_DEVICE_NAME, sizeof name, name, NULL);
  printf("computed on %s\n", name);
  fflush(stdout);
  if (option("wait")) getchar();
  return (int)number("exit", 0);
}
