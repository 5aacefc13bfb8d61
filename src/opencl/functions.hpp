// Every function that a loader exports. Needs only the C library, so code inside other programs can use it.
#pragma once

#include <CL/cl_icd.h>

#include <cstddef>

// X(slot in the dispatch table, name, symbol version (12 is OPENCL_1.2), number of parameters).
// The missing slots belong to Direct3D sharing. The loader's version script is made from these lines.
#define CLDOCTOR_CL_FUNCTIONS(X)                          \
  X(0, clGetPlatformIDs, 10, 3)                           \
  X(1, clGetPlatformInfo, 10, 5)                          \
  X(2, clGetDeviceIDs, 10, 5)                             \
  X(3, clGetDeviceInfo, 10, 5)                            \
  X(4, clCreateContext, 10, 6)                            \
  X(5, clCreateContextFromType, 10, 5)                    \
  X(6, clRetainContext, 10, 1)                            \
  X(7, clReleaseContext, 10, 1)                           \
  X(8, clGetContextInfo, 10, 5)                           \
  X(9, clCreateCommandQueue, 10, 4)                       \
  X(10, clRetainCommandQueue, 10, 1)                      \
  X(11, clReleaseCommandQueue, 10, 1)                     \
  X(12, clGetCommandQueueInfo, 10, 5)                     \
  X(13, clSetCommandQueueProperty, 10, 4)                 \
  X(14, clCreateBuffer, 10, 5)                            \
  X(15, clCreateImage2D, 10, 8)                           \
  X(16, clCreateImage3D, 10, 10)                          \
  X(17, clRetainMemObject, 10, 1)                         \
  X(18, clReleaseMemObject, 10, 1)                        \
  X(19, clGetSupportedImageFormats, 10, 6)                \
  X(20, clGetMemObjectInfo, 10, 5)                        \
  X(21, clGetImageInfo, 10, 5)                            \
  X(22, clCreateSampler, 10, 5)                           \
  X(23, clRetainSampler, 10, 1)                           \
  X(24, clReleaseSampler, 10, 1)                          \
  X(25, clGetSamplerInfo, 10, 5)                          \
  X(26, clCreateProgramWithSource, 10, 5)                 \
  X(27, clCreateProgramWithBinary, 10, 7)                 \
  X(28, clRetainProgram, 10, 1)                           \
  X(29, clReleaseProgram, 10, 1)                          \
  X(30, clBuildProgram, 10, 6)                            \
  X(31, clUnloadCompiler, 10, 0)                          \
  X(32, clGetProgramInfo, 10, 5)                          \
  X(33, clGetProgramBuildInfo, 10, 6)                     \
  X(34, clCreateKernel, 10, 3)                            \
  X(35, clCreateKernelsInProgram, 10, 4)                  \
  X(36, clRetainKernel, 10, 1)                            \
  X(37, clReleaseKernel, 10, 1)                           \
  X(38, clSetKernelArg, 10, 4)                            \
  X(39, clGetKernelInfo, 10, 5)                           \
  X(40, clGetKernelWorkGroupInfo, 10, 6)                  \
  X(41, clWaitForEvents, 10, 2)                           \
  X(42, clGetEventInfo, 10, 5)                            \
  X(43, clRetainEvent, 10, 1)                             \
  X(44, clReleaseEvent, 10, 1)                            \
  X(45, clGetEventProfilingInfo, 10, 5)                   \
  X(46, clFlush, 10, 1)                                   \
  X(47, clFinish, 10, 1)                                  \
  X(48, clEnqueueReadBuffer, 10, 9)                       \
  X(49, clEnqueueWriteBuffer, 10, 9)                      \
  X(50, clEnqueueCopyBuffer, 10, 9)                       \
  X(51, clEnqueueReadImage, 10, 11)                       \
  X(52, clEnqueueWriteImage, 10, 11)                      \
  X(53, clEnqueueCopyImage, 10, 9)                        \
  X(54, clEnqueueCopyImageToBuffer, 10, 9)                \
  X(55, clEnqueueCopyBufferToImage, 10, 9)                \
  X(56, clEnqueueMapBuffer, 10, 10)                       \
  X(57, clEnqueueMapImage, 10, 12)                        \
  X(58, clEnqueueUnmapMemObject, 10, 6)                   \
  X(59, clEnqueueNDRangeKernel, 10, 9)                    \
  X(60, clEnqueueTask, 10, 5)                             \
  X(61, clEnqueueNativeKernel, 10, 10)                    \
  X(62, clEnqueueMarker, 10, 2)                           \
  X(63, clEnqueueWaitForEvents, 10, 3)                    \
  X(64, clEnqueueBarrier, 10, 1)                          \
  X(65, clGetExtensionFunctionAddress, 10, 1)             \
  X(66, clCreateFromGLBuffer, 10, 4)                      \
  X(67, clCreateFromGLTexture2D, 10, 6)                   \
  X(68, clCreateFromGLTexture3D, 10, 6)                   \
  X(69, clCreateFromGLRenderbuffer, 10, 4)                \
  X(70, clGetGLObjectInfo, 10, 3)                         \
  X(71, clGetGLTextureInfo, 10, 5)                        \
  X(72, clEnqueueAcquireGLObjects, 10, 6)                 \
  X(73, clEnqueueReleaseGLObjects, 10, 6)                 \
  X(74, clGetGLContextInfoKHR, 10, 5)                     \
  X(81, clSetEventCallback, 11, 4)                        \
  X(82, clCreateSubBuffer, 11, 5)                         \
  X(83, clSetMemObjectDestructorCallback, 11, 3)          \
  X(84, clCreateUserEvent, 11, 2)                         \
  X(85, clSetUserEventStatus, 11, 2)                      \
  X(86, clEnqueueReadBufferRect, 11, 14)                  \
  X(87, clEnqueueWriteBufferRect, 11, 14)                 \
  X(88, clEnqueueCopyBufferRect, 11, 13)                  \
  X(89, clCreateSubDevicesEXT, 11, 5)                     \
  X(90, clRetainDeviceEXT, 11, 1)                         \
  X(91, clReleaseDeviceEXT, 11, 1)                        \
  X(92, clCreateEventFromGLsyncKHR, 11, 3)                \
  X(93, clCreateSubDevices, 12, 5)                        \
  X(94, clRetainDevice, 12, 1)                            \
  X(95, clReleaseDevice, 12, 1)                           \
  X(96, clCreateImage, 12, 6)                             \
  X(97, clCreateProgramWithBuiltInKernels, 12, 5)         \
  X(98, clCompileProgram, 12, 9)                          \
  X(99, clLinkProgram, 12, 9)                             \
  X(100, clUnloadPlatformCompiler, 12, 1)                 \
  X(101, clGetKernelArgInfo, 12, 6)                       \
  X(102, clEnqueueFillBuffer, 12, 9)                      \
  X(103, clEnqueueFillImage, 12, 8)                       \
  X(104, clEnqueueMigrateMemObjects, 12, 7)               \
  X(105, clEnqueueMarkerWithWaitList, 12, 4)              \
  X(106, clEnqueueBarrierWithWaitList, 12, 4)             \
  X(107, clGetExtensionFunctionAddressForPlatform, 12, 2) \
  X(108, clCreateFromGLTexture, 12, 6)                    \
  X(119, clCreateFromEGLImageKHR, 10, 6)                  \
  X(120, clEnqueueAcquireEGLObjectsKHR, 10, 6)            \
  X(121, clEnqueueReleaseEGLObjectsKHR, 10, 6)            \
  X(122, clCreateEventFromEGLSyncKHR, 10, 4)              \
  X(123, clCreateCommandQueueWithProperties, 20, 4)       \
  X(124, clCreatePipe, 20, 6)                             \
  X(125, clGetPipeInfo, 20, 5)                            \
  X(126, clSVMAlloc, 20, 4)                               \
  X(127, clSVMFree, 20, 2)                                \
  X(128, clEnqueueSVMFree, 20, 8)                         \
  X(129, clEnqueueSVMMemcpy, 20, 8)                       \
  X(130, clEnqueueSVMMemFill, 20, 8)                      \
  X(131, clEnqueueSVMMap, 20, 8)                          \
  X(132, clEnqueueSVMUnmap, 20, 5)                        \
  X(133, clCreateSamplerWithProperties, 20, 3)            \
  X(134, clSetKernelArgSVMPointer, 20, 3)                 \
  X(135, clSetKernelExecInfo, 20, 4)                      \
  X(136, clGetKernelSubGroupInfoKHR, 20, 8)               \
  X(137, clCloneKernel, 21, 2)                            \
  X(138, clCreateProgramWithIL, 21, 4)                    \
  X(139, clEnqueueSVMMigrateMem, 21, 8)                   \
  X(140, clGetDeviceAndHostTimer, 21, 3)                  \
  X(141, clGetHostTimer, 21, 2)                           \
  X(142, clGetKernelSubGroupInfo, 21, 8)                  \
  X(143, clSetDefaultDeviceCommandQueue, 21, 3)           \
  X(144, clSetProgramReleaseCallback, 22, 3)              \
  X(145, clSetProgramSpecializationConstant, 22, 4)       \
  X(146, clCreateBufferWithProperties, 30, 6)             \
  X(147, clCreateImageWithProperties, 30, 7)              \
  X(148, clSetContextDestructorCallback, 30, 3)           \
  X(149, clGetKernelSuggestedLocalWorkSize, 31, 6)

// The type of a pointer to the function of this name.
#define CLDOCTOR_CL_POINTER(name) decltype(::cldoctor::opencl::FunctionTypes::name)

namespace cldoctor::opencl {

inline constexpr std::size_t kSlotCount = 150;

// Serves for its members' types alone. Headers older than OpenCL 3.1 lack the last function.
struct FunctionTypes : cl_icd_dispatch {
  cl_int(CL_API_CALL* clGetKernelSuggestedLocalWorkSize)(cl_command_queue, cl_kernel, cl_uint, const size_t*,
                                                         const size_t*, size_t*);
};

// slot::clFlush is that function's place in a dispatch table.
namespace slot {
#define CLDOCTOR_SLOT(place, name, version, arity) inline constexpr std::size_t name = place;
CLDOCTOR_CL_FUNCTIONS(CLDOCTOR_SLOT)
#undef CLDOCTOR_SLOT
}  // namespace slot

struct Function {
  std::size_t slot;
  const char* name;
  int version;
};

inline constexpr Function kFunctions[] = {
#define CLDOCTOR_ROW(place, name, version, arity) {place, #name, version},
    CLDOCTOR_CL_FUNCTIONS(CLDOCTOR_ROW)
#undef CLDOCTOR_ROW
};

// Null for a slot that no exported function has.
constexpr const Function* function_in_slot(std::size_t place) {
  for (const Function& function : kFunctions) {
    if (function.slot == place) return &function;
  }
  return nullptr;
}

}  // namespace cldoctor::opencl
