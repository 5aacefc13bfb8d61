// The least that any check must do: load the drivers, build one new kernel, run it and read the answer.
// With the argument "each", it does so on every device, and not only on the first.
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { kMostPlatforms = 16, kMostDevices = 64, kItems = 64 };

static bool computes(cl_device_id device) {
  // A constant that no kernel cache has seen.
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  const int salt = (int)now.tv_nsec;
  char source[128];
  snprintf(source, sizeof source, "kernel void k(global int* out) { out[get_global_id(0)] = %d; }", salt);
  const char* sources = source;

  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &sources, NULL, NULL);
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "k", NULL);
  int numbers[kItems] = {0};
  cl_mem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, sizeof numbers, NULL, NULL);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
  const size_t items = kItems;
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof numbers, numbers, 0, NULL, NULL);
  return numbers[kItems - 1] == salt;
}

int main(int argc, char** argv) {
  const bool on_each = argc > 1 && strcmp(argv[1], "each") == 0;
  cl_platform_id platforms[kMostPlatforms];
  cl_uint platform_count = 0;
  clGetPlatformIDs(kMostPlatforms, platforms, &platform_count);
  int tried = 0;
  for (cl_uint i = 0; i < platform_count && i < kMostPlatforms; ++i) {
    cl_device_id devices[kMostDevices];
    cl_uint device_count = 0;
    clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, kMostDevices, devices, &device_count);
    for (cl_uint j = 0; j < device_count && j < kMostDevices; ++j, ++tried) {
      if (!computes(devices[j])) return 1;
      if (!on_each) return 0;
    }
  }
  return tried == 0;
}
