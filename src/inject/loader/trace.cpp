#include "inject/loader/trace.hpp"

#include <unistd.h>

#include <cstdio>

#include "inject/loader/list.hpp"
#include "inject/loader/signature.hpp"
#include "opencl/error_table.hpp"

namespace cldoctor::loader {
namespace {

const Table* traced = nullptr;

[[gnu::noinline]] void report(std::size_t place, cl_int error) {
  if (error == CL_SUCCESS) return;
  const char* name = opencl::known_error_name(error);
  dprintf(STDERR_FILENO, "cldoctor: %s failed: %s (%d)\n", opencl::function_in_slot(place)->name,
          name ? name : "an error of the driver's own", error);
}

template <std::size_t place, class R, class... A>
R trace(A... arguments) {
  const auto function = reinterpret_cast<R (*)(A...)>(traced->slots[place]);
  if constexpr (std::is_same_v<R, cl_int>) {
    const cl_int error = function(arguments...);
    report(place, error);
    return error;
  } else if constexpr (kHasErrorParameter<A...>) {
    cl_int error = CL_SUCCESS;
    cl_int*& status = std::get<sizeof...(A) - 1>(std::tie(arguments...));
    if (!status) status = &error;
    const R result = function(arguments...);
    report(place, *status);
    return result;
  } else if constexpr (place == slot::clSVMAlloc) {
    void* memory = function(arguments...);
    if (!memory) dprintf(STDERR_FILENO, "cldoctor: clSVMAlloc failed: it returned NULL\n");
    return memory;
  } else {
    return function(arguments...);
  }
}

template <std::size_t place, class R, class... A>
void* tracer(R (* /*type*/)(A...)) {
  return reinterpret_cast<void*>(&trace<place, R, A...>);
}

}  // namespace

const Table* tracing_table(const Table* below) {
  traced = below;
  Table* table = kept(*below);
#define CLDOCTOR_TRACE(place, name, version, arity) table->slots[place] = tracer<place>(CLDOCTOR_CL_POINTER(name){});
  CLDOCTOR_CL_FUNCTIONS(CLDOCTOR_TRACE)
#undef CLDOCTOR_TRACE
  return table;
}

}  // namespace cldoctor::loader
