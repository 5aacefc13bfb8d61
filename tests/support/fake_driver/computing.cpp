// Contexts, queues, buffers and events. Every command is finished when its call returns.
#include "faults.hpp"
#include "objects.hpp"

namespace fake {
namespace {

using ContextNotice = void(CL_CALLBACK*)(const char*, const void*, size_t, void*);

cl_context CL_API_CALL create_context(const cl_context_properties*, cl_uint count, const cl_device_id* devices,
                                      ContextNotice, void*, cl_int* status) {
  const int error = pass_stage("context", *devices[0]->settings);
  return created(new _cl_context{{}, {devices, devices + count}}, error, status);
}

cl_context CL_API_CALL context_from_type(const cl_context_properties* properties, cl_device_type type, ContextNotice,
                                         void*, cl_int* status) {
  if (driver_settings().number("wants_platform") && !(properties && *properties)) {
    return created<_cl_context>(nullptr, CL_INVALID_PLATFORM, status);
  }
  const auto devices = devices_of_type(type);
  if (devices.empty()) return created<_cl_context>(nullptr, CL_DEVICE_NOT_FOUND, status);
  return create_context(properties, static_cast<cl_uint>(devices.size()), devices.data(), nullptr, nullptr, status);
}

cl_int CL_API_CALL context_info(cl_context context, cl_context_info name, size_t room, void* out, size_t* size) {
  const Answer answer{room, out, size};
  if (name == CL_CONTEXT_NUM_DEVICES) return answer.value(static_cast<cl_uint>(context->devices.size()));
  if (name == CL_CONTEXT_PROPERTIES) return answer.bytes(nullptr, 0);
  return name == CL_CONTEXT_DEVICES ? answer.list(context->devices) : CL_INVALID_VALUE;
}

template <class Properties>
cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device, Properties, cl_int* status) {
  return created(new _cl_command_queue{{}, context, device}, pass_stage("queue", *device->settings), status);
}

cl_int CL_API_CALL queue_info(cl_command_queue queue, cl_command_queue_info name, size_t room, void* out,
                              size_t* size) {
  const Answer answer{room, out, size};
  if (name == CL_QUEUE_CONTEXT) return answer.value(queue->context);
  if (name == CL_QUEUE_PROPERTIES) return answer.value(cl_command_queue_properties{0});
  return name == CL_QUEUE_DEVICE ? answer.value(queue->device) : CL_INVALID_VALUE;
}

cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags, size_t size, void* content, cl_int* status) {
  auto* buffer = new _cl_mem{{}, std::vector<char>(size)};
  if (content) std::memcpy(buffer->bytes.data(), content, size);
  return created(buffer, pass_stage("buffer", *context->devices[0]->settings), status);
}

cl_int CL_API_CALL buffer_info(cl_mem buffer, cl_mem_info name, size_t room, void* out, size_t* size) {
  if (name == CL_MEM_TYPE) return Answer{room, out, size}.value<cl_mem_object_type>(CL_MEM_OBJECT_BUFFER);
  return name == CL_MEM_SIZE ? Answer{room, out, size}.value(buffer->bytes.size()) : CL_INVALID_VALUE;
}

cl_int CL_API_CALL read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool, size_t offset, size_t size, void* out,
                               cl_uint, const cl_event*, cl_event* event) {
  if (const int error = pass_stage("read", *queue->device->settings)) return error;
  if (offset + size > buffer->bytes.size()) return CL_INVALID_VALUE;
  std::memcpy(out, buffer->bytes.data() + offset, size);
  if (event) *event = new _cl_event;
  return CL_SUCCESS;
}

cl_int CL_API_CALL write_buffer(cl_command_queue, cl_mem buffer, cl_bool, size_t offset, size_t size,
                                const void* content, cl_uint, const cl_event*, cl_event* event) {
  if (offset + size > buffer->bytes.size()) return CL_INVALID_VALUE;
  std::memcpy(buffer->bytes.data() + offset, content, size);
  if (event) *event = new _cl_event;
  return CL_SUCCESS;
}

cl_int CL_API_CALL event_info(cl_event, cl_event_info name, size_t room, void* out, size_t* size) {
  if (name != CL_EVENT_COMMAND_EXECUTION_STATUS) return CL_INVALID_VALUE;
  return Answer{room, out, size}.value(cl_int{CL_COMPLETE});
}

template <class... Arguments>
cl_int CL_API_CALL succeed(Arguments...) {
  return CL_SUCCESS;
}

}  // namespace

void add_computing_calls(cl_icd_dispatch& table) {
  table.clCreateContext = create_context;
  table.clCreateContextFromType = context_from_type;
  table.clGetContextInfo = context_info;
  table.clCreateCommandQueue = create_queue;
  table.clCreateCommandQueueWithProperties = create_queue;
  table.clGetCommandQueueInfo = queue_info;
  table.clCreateBuffer = create_buffer;
  table.clGetMemObjectInfo = buffer_info;
  table.clEnqueueReadBuffer = read_buffer;
  table.clEnqueueWriteBuffer = write_buffer;
  table.clGetEventInfo = event_info;
  table.clWaitForEvents = succeed;
  table.clFlush = table.clFinish = table.clRetainCommandQueue = table.clReleaseCommandQueue = succeed;
  table.clRetainDevice = table.clReleaseDevice = succeed;
  table.clRetainContext = table.clReleaseContext = succeed;
  table.clRetainMemObject = table.clReleaseMemObject = succeed;
  table.clRetainProgram = table.clReleaseProgram = succeed;
  table.clRetainKernel = table.clReleaseKernel = succeed;
  table.clRetainEvent = table.clReleaseEvent = succeed;
  table.clUnloadPlatformCompiler = succeed;
}

}  // namespace fake
