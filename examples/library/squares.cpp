// Squares some numbers on the best working device, with the Khronos C++ bindings. Try `squares gpu,fp64`.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <cldoctor/cldoctor.hpp>
#include <cstdio>
#include <vector>

int main(int argc, char** argv) {
  try {
    const cl::Device device(cldoctor::select_device(argc > 1 ? argv[1] : ""));

    const cl::Context context(device);
    cl::CommandQueue queue(context, device);
    const cl::Program program(
        context, "kernel void square(global int* x) { x[get_global_id(0)] *= x[get_global_id(0)]; }", true);
    std::vector<cl_int> numbers = {1, 2, 3, 4};
    const cl::Buffer buffer(queue, numbers.begin(), numbers.end(), false);
    cl::KernelFunctor<cl::Buffer>(program, "square")(cl::EnqueueArgs(queue, numbers.size()), buffer);
    cl::copy(queue, buffer, numbers.begin(), numbers.end());

    for (const cl_int number : numbers) std::printf("%d ", number);
    std::printf("on %s\n", device.getInfo<CL_DEVICE_NAME>().c_str());
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());  // of a cldoctor::Error, the whole diagnosis
    return 1;
  }
}
