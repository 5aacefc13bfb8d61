#include "inject/loader/layers.hpp"

#include <dlfcn.h>

#include "inject/loader/exports.hpp"
#include "inject/loader/registered.hpp"
#include "inject/loader/state.hpp"
#include "inject/loader/trace.hpp"
#include "inject/plan_format.hpp"

namespace cldoctor::loader {
namespace {

constexpr cl_uint kLayerApiQuery = 0x4240;
constexpr cl_uint kLayerApiVersion = 100;

using GetLayerInfo = cl_int (*)(cl_uint, std::size_t, void*, std::size_t*);
using InitLayer = cl_int (*)(cl_uint, const Table*, cl_uint*, const Table**);
using InitLayerWithProperties = cl_int (*)(cl_uint, const Table*, cl_uint*, const Table**, const cl_ulong*);
using DeinitLayer = cl_int (*)();

struct Layer {
  void* library;
  Table table;
  DeinitLayer deinit;
  const Layer* below;
};

const Layer* top_layer = nullptr;

template <class Function>
Function layer_function(void* library, const char* name) {
  return reinterpret_cast<Function>(dlsym(library, name));
}

bool is_new_layer(void* library) {
  for (const Layer* layer = top_layer; layer; layer = layer->below) {
    if (layer->library == library) return false;
  }
  const auto query = layer_function<GetLayerInfo>(library, "clGetLayerInfo");
  cl_uint version = 0;
  return query && query(kLayerApiQuery, sizeof version, &version, nullptr) == CL_SUCCESS && version == kLayerApiVersion;
}

const Table* top_table() { return top_layer ? &top_layer->table : innermost_table(); }

void add_layer(const char* path) {
  void* library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
  if (!library || !is_new_layer(library)) return;
  const Table* theirs = nullptr;
  cl_uint count = 0;
  cl_int status = CL_INVALID_OPERATION;
  DeinitLayer deinit = nullptr;
  if (const auto init = layer_function<InitLayerWithProperties>(library, "clInitLayerWithProperties")) {
    status = init(opencl::kSlotCount, top_table(), &count, &theirs, nullptr);
    deinit = layer_function<DeinitLayer>(library, "clDeinitLayer");
  } else if (const auto old_init = layer_function<InitLayer>(library, "clInitLayer")) {
    status = old_init(opencl::kSlotCount, top_table(), &count, &theirs);
  }
  if (status != CL_SUCCESS || !theirs) return;
  Layer* layer = kept(Layer{library, *top_table(), deinit, top_layer});
  for (std::size_t i = 0; i < count && i < opencl::kSlotCount; ++i) {
    if (theirs->slots[i]) layer->table.slots[i] = theirs->slots[i];
  }
  top_layer = layer;
}

void remove_layers() {
  outermost.store(nullptr, std::memory_order_release);
  for (const Layer* layer = top_layer; layer; layer = layer->below) {
    if (layer->deinit) layer->deinit();
  }
}

}  // namespace

const Table* load_layers() {
  const char* folder = setting("OPENCL_LAYER_PATH");
  for_each_registered(folder ? folder : "/etc/OpenCL/layers", ".lay", add_layer);
  for_each_listed(setting("OPENCL_LAYERS"), add_layer);
  if (top_layer) std::atexit(remove_layers);  // registered after the layers' own destructors, so it runs before them
  if (setting(inject::kTraceVariable)) return tracing_table(top_table());
  return top_layer ? top_table() : nullptr;
}

}  // namespace cldoctor::loader
