// Makes the calls that test_loader.py is about, and prints what they answer. The first argument chooses which.
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static const char* name_of(cl_device_id device) {
  static char name[256];
  clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
  return name;
}

static cl_command_queue any_queue(cl_context* context) {
  cl_device_id device = NULL;
  clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  *context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  return clCreateCommandQueue(*context, device, 0, NULL);
}

static void hidden(void) {
  cl_device_id devices[8];
  size_t size = 0;
  cl_int status = clGetDeviceIDs(NULL, CL_DEVICE_TYPE_DEFAULT, 1, devices, NULL);
  printf("default %d %s\n", status, name_of(devices[0]));
  cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, &status);
  clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, &size);
  for (size_t i = 0; i < size / sizeof(cl_device_id); ++i) printf("context %s\n", name_of(devices[i]));
  clCreateContextFromType(NULL, CL_DEVICE_TYPE_CPU, NULL, NULL, &status);
  printf("cpu %d %d\n", status, clGetDeviceIDs(NULL, CL_DEVICE_TYPE_CPU, 1, devices, NULL));
}

static void lacking(void) {
  cl_context context = NULL;
  cl_command_queue queue = any_queue(&context);
  cl_int status = 0;
  const int no_pipe = clCreatePipe(context, 0, 4, 4, NULL, &status) == NULL;
  clSVMFree(context, NULL);
  cl_int (*suggest)(cl_command_queue, void*, cl_uint, void*, void*, void*) = NULL;
  *(void**)&suggest = dlsym(RTLD_DEFAULT, "clGetKernelSuggestedLocalWorkSize");
  printf("%d %d %d %d %d\n", clFinish(queue), no_pipe, status, clSVMAlloc(context, 0, 4, 0) == NULL,
         suggest(queue, NULL, 1, NULL, NULL, NULL));
}

static void nulls(void) {
  cl_int status = 0;
  clCreateBuffer(NULL, 0, 4, NULL, &status);
  const cl_context_properties stranger[] = {CL_CONTEXT_PLATFORM, 16, 0};
  cl_int by_type = 0;
  clCreateContextFromType(stranger, CL_DEVICE_TYPE_ALL, NULL, NULL, &by_type);
  printf("%d %d %d %d %d %d\n", status, clFlush(NULL), clRetainKernel(NULL), clWaitForEvents(0, NULL),
         clGetPlatformIDs(0, NULL, NULL), by_type);
}

static void info(void) {
  cl_int (*query)(cl_uint, size_t, void*, size_t*) = NULL;
  *(void**)&query = clGetExtensionFunctionAddress("clGetICDLoaderInfoOCLICD");
  char name[64] = "";
  query(3, sizeof name, name, NULL);
  printf("%s %d %d\n", name, query(3, 2, name, NULL), query(5, sizeof name, name, NULL));
}

static pthread_barrier_t together;

static void* list_and_ask(void* seen) {
  pthread_barrier_wait(&together);
  cl_platform_id platforms[8];
  cl_uint count = 0;
  clGetPlatformIDs(8, platforms, &count);
  for (cl_uint i = 0; i < count; ++i) {
    cl_device_id device = NULL;
    cl_device_type type = 0;
    clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    *(int*)seen += clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL) == CL_SUCCESS;
  }
  return NULL;
}

static void threads(void) {
  enum { kThreads = 8 };
  pthread_t ids[kThreads];
  int seen[kThreads] = {0};
  pthread_barrier_init(&together, NULL, kThreads);
  for (int i = 0; i < kThreads; ++i) pthread_create(&ids[i], NULL, list_and_ask, &seen[i]);
  for (int i = 0; i < kThreads; ++i) {
    pthread_join(ids[i], NULL);
    printf("%d", seen[i]);
  }
}

int main(int count, char** words) {
  const struct {
    const char* name;
    void (*make)(void);
  } choices[] = {{"hidden", hidden}, {"lacking", lacking}, {"nulls", nulls}, {"info", info}, {"threads", threads}};
  for (size_t i = 0; count > 1 && i < sizeof choices / sizeof *choices; ++i) {
    if (strcmp(words[1], choices[i].name) == 0) choices[i].make();
  }
  return 0;
}
