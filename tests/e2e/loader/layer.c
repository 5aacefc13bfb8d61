// A layer that prints its NAME at each clBuildProgram. MODERN gives it the newer way to start and to stop.
#include <CL/cl_icd.h>
#include <stdio.h>

static const cl_icd_dispatch* below;
static cl_icd_dispatch own;

static cl_int build(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                    void (*notify)(cl_program, void*), void* data) {
  puts(NAME);
  return below->clBuildProgram(program, count, devices, options, notify, data);
}

cl_int clGetLayerInfo(cl_uint name, size_t room, void* out, size_t* size) {
  if (name != 0x4240 || room < sizeof(cl_uint) || size) return CL_INVALID_VALUE;
  *(cl_uint*)out = 100;
  return CL_SUCCESS;
}

#ifdef MODERN
cl_int clDeinitLayer(void) { return puts(NAME " stops") < 0; }
cl_int clInitLayerWithProperties(cl_uint room, const cl_icd_dispatch* target, cl_uint* count,
                                 const cl_icd_dispatch** table, const void* properties) {
  (void)properties;
#else
cl_int clInitLayer(cl_uint room, const cl_icd_dispatch* target, cl_uint* count, const cl_icd_dispatch** table) {
#endif
  *count = sizeof own / sizeof(void*);
  if (room < *count) return CL_INVALID_VALUE;
  below = target;
  own.clBuildProgram = build;
  *table = &own;
  return CL_SUCCESS;
}
