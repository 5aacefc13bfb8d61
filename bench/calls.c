// Makes each of a few calls many times, for callgrind to count the instructions that the loader spends on them.
#include <CL/cl.h>
#include <stdlib.h>

int main(int count, char** words) {
  cl_device_id device = NULL;
  if (count != 2 || clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) return 1;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem buffer = clCreateBuffer(context, 0, 4, NULL, NULL);
  if (!queue || !buffer) return 1;
  for (long left = strtol(words[1], NULL, 10); left > 0; --left) {
    clFlush(queue);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, NULL, 0, NULL, NULL);  // the driver refuses it at once
  }
  return 0;
}
