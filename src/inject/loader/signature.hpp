// What the type of an OpenCL function says about how it fails.
#pragma once

#include <tuple>
#include <type_traits>

#include "inject/loader/table.hpp"

namespace cldoctor::loader {

template <class Pointer>
struct Signature;

template <class R, class... A>
struct Signature<R (*)(A...)> {
  using Result = R;
  template <std::size_t index>
  using Parameter = std::tuple_element_t<index, std::tuple<A...>>;
};

template <class First, class... Rest>
First first_of(First first, Rest... /*rest*/) {
  return first;
}

// Functions that return an object give their error through a last parameter.
template <class... A>
inline constexpr bool kHasErrorParameter =
    std::is_same_v<std::tuple_element_t<sizeof...(A), std::tuple<int, A...>>, cl_int*>;

template <class R, class... A>
R failed([[maybe_unused]] cl_int error, [[maybe_unused]] A... arguments) {
  if constexpr (std::is_same_v<R, cl_int>) {
    return error;
  } else {
    if constexpr (kHasErrorParameter<A...>) {
      if (cl_int* status = std::get<sizeof...(A) - 1>(std::tie(arguments...))) *status = error;
    }
    return R();
  }
}

constexpr cl_int invalid(cl_platform_id /*kind*/) { return CL_INVALID_PLATFORM; }
constexpr cl_int invalid(cl_device_id /*kind*/) { return CL_INVALID_DEVICE; }
constexpr cl_int invalid(cl_context /*kind*/) { return CL_INVALID_CONTEXT; }
constexpr cl_int invalid(cl_command_queue /*kind*/) { return CL_INVALID_COMMAND_QUEUE; }
constexpr cl_int invalid(cl_mem /*kind*/) { return CL_INVALID_MEM_OBJECT; }
constexpr cl_int invalid(cl_sampler /*kind*/) { return CL_INVALID_SAMPLER; }
constexpr cl_int invalid(cl_program /*kind*/) { return CL_INVALID_PROGRAM; }
constexpr cl_int invalid(cl_kernel /*kind*/) { return CL_INVALID_KERNEL; }
constexpr cl_int invalid(cl_event /*kind*/) { return CL_INVALID_EVENT; }

// The answer to a query for `size` bytes, by the rules of every clGet...Info function.
inline cl_int answer(const void* value, std::size_t size, std::size_t room, void* out, std::size_t* size_out) {
  if (out && room < size) return CL_INVALID_VALUE;
  if (out && size) __builtin_memcpy(out, value, size);
  if (size_out) *size_out = size;
  return CL_SUCCESS;
}

}  // namespace cldoctor::loader
