// Every exported function, made from the table.
#include "inject/loader/exports.hpp"

#include "inject/loader/mending.hpp"
#include "inject/loader/own_functions.hpp"
#include "inject/loader/shortcut.hpp"
#include "inject/loader/signature.hpp"

namespace cldoctor::loader {
namespace {

template <std::size_t place, class Pointer>
struct Call;

template <std::size_t place, class R, class... A>
struct Call<place, R (*)(A...)> {
  using Pointer = R (*)(A...);
  static constexpr bool kIsOwn = !std::is_null_pointer_v<decltype(kOwnFunction<place>)>;

  static R innermost(A... arguments) {
    if constexpr (kIsOwn) {
      return kOwnFunction<place>(arguments...);
    } else {
      const auto handle = first_of(arguments...);
      void* function = handle ? driver_function(handle, place) : nullptr;
      if (function) return reinterpret_cast<Pointer>(function)(arguments...);
      return failed<R>(handle ? CL_INVALID_OPERATION : invalid(handle), arguments...);
    }
  }

  // A call on an object never waits for the start: it may come from a thread for which a starting driver waits.
  static R through_layers(A... arguments) {
    bool has_object = false;
    if constexpr (!kIsOwn || place == slot::clWaitForEvents) has_object = static_cast<bool>(first_of(arguments...));
    if (!has_object) start();
    const Table* layers = outermost.load(std::memory_order_acquire);
    return (layers ? reinterpret_cast<Pointer>(layers->slots[place]) : innermost)(arguments...);
  }
};

}  // namespace

cl_int wait_for_events(cl_uint count, const cl_event* events) {
  if (count == 0 || !events) return CL_INVALID_VALUE;
  if (!*events) return CL_INVALID_EVENT;
  void* wait = driver_function(*events, slot::clWaitForEvents);
  return wait ? reinterpret_cast<CLDOCTOR_CL_POINTER(clWaitForEvents)>(wait)(count, events) : CL_INVALID_OPERATION;
}

// CLDOCTOR_EACH_3(M, f) is M(f, 0), M(f, 1), M(f, 2).
#define CLDOCTOR_EACH_0(M, f)
#define CLDOCTOR_EACH_1(M, f) M(f, 0)
#define CLDOCTOR_EACH_2(M, f) CLDOCTOR_EACH_1(M, f), M(f, 1)
#define CLDOCTOR_EACH_3(M, f) CLDOCTOR_EACH_2(M, f), M(f, 2)
#define CLDOCTOR_EACH_4(M, f) CLDOCTOR_EACH_3(M, f), M(f, 3)
#define CLDOCTOR_EACH_5(M, f) CLDOCTOR_EACH_4(M, f), M(f, 4)
#define CLDOCTOR_EACH_6(M, f) CLDOCTOR_EACH_5(M, f), M(f, 5)
#define CLDOCTOR_EACH_7(M, f) CLDOCTOR_EACH_6(M, f), M(f, 6)
#define CLDOCTOR_EACH_8(M, f) CLDOCTOR_EACH_7(M, f), M(f, 7)
#define CLDOCTOR_EACH_9(M, f) CLDOCTOR_EACH_8(M, f), M(f, 8)
#define CLDOCTOR_EACH_10(M, f) CLDOCTOR_EACH_9(M, f), M(f, 9)
#define CLDOCTOR_EACH_11(M, f) CLDOCTOR_EACH_10(M, f), M(f, 10)
#define CLDOCTOR_EACH_12(M, f) CLDOCTOR_EACH_11(M, f), M(f, 11)
#define CLDOCTOR_EACH_13(M, f) CLDOCTOR_EACH_12(M, f), M(f, 12)
#define CLDOCTOR_EACH_14(M, f) CLDOCTOR_EACH_13(M, f), M(f, 13)
#define CLDOCTOR_PARAMETER(name, index) Signature<CLDOCTOR_CL_POINTER(name)>::Parameter<index> argument##index
#define CLDOCTOR_ARGUMENT(name, index) argument##index

#define CLDOCTOR_HEAD(function, name, arity) \
  Signature<CLDOCTOR_CL_POINTER(name)>::Result function(CLDOCTOR_EACH_##arity(CLDOCTOR_PARAMETER, name))
#define CLDOCTOR_BODY(place, name, arity) \
  { return Call<place, CLDOCTOR_CL_POINTER(name)>::through_layers(CLDOCTOR_EACH_##arity(CLDOCTOR_ARGUMENT, name)); }

// They are named by labels, so as not to redeclare the headers' functions, some of which are deprecated or absent.
namespace exported {
#ifdef CLDOCTOR_SHORTCUT
#define CLDOCTOR_EXPORT(place, name, version, arity)                                  \
  CLDOCTOR_HEAD(name, name, arity) __asm__(#name);                                    \
  [[gnu::used]] CLDOCTOR_HEAD(general_##name, name, arity) __asm__("general_" #name); \
  CLDOCTOR_HEAD(general_##name, name, arity)                                          \
  CLDOCTOR_BODY(place, name, arity) CLDOCTOR_SHORTCUT(name, place, (!Call<place, CLDOCTOR_CL_POINTER(name)>::kIsOwn))
#else
#define CLDOCTOR_EXPORT(place, name, version, arity)                              \
  [[gnu::visibility("default")]] CLDOCTOR_HEAD(name, name, arity) __asm__(#name); \
  CLDOCTOR_HEAD(name, name, arity) CLDOCTOR_BODY(place, name, arity)
#endif
CLDOCTOR_CL_FUNCTIONS(CLDOCTOR_EXPORT)
}  // namespace exported

void* own_export(std::size_t place) {
  switch (place) {
#define CLDOCTOR_ADDRESS(place, name, version, arity) \
  case place:                                         \
    return reinterpret_cast<void*>(exported::name);
    CLDOCTOR_CL_FUNCTIONS(CLDOCTOR_ADDRESS)
    default:
      return nullptr;
  }
}

const Table* innermost_table() {
  static Table table;  // filled only while the loader starts
#define CLDOCTOR_FILL(place, name, version, arity) \
  table.slots[place] = reinterpret_cast<void*>(Call<place, CLDOCTOR_CL_POINTER(name)>::innermost);
  CLDOCTOR_CL_FUNCTIONS(CLDOCTOR_FILL)
  return &table;
}

}  // namespace cldoctor::loader
