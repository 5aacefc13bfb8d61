// What the loader offers. It is written once, by start(), and only read after that.
#pragma once

#include <atomic>

#include "inject/loader/list.hpp"
#include "inject/loader/table.hpp"

namespace cldoctor::loader {

struct Platform {
  cl_platform_id id;
  void* library;
  const Table* table;  // safe to call through, where a slot is not null
  char suffix[32];     // ends the names of its extension functions
  bool whole;          // it shows the devices that its driver lists, in the driver's order
};

struct PlannedDevice {
  cl_device_id id;
  const Platform* platform;
};

struct State {
  List<Platform*> loaded;
  List<const Platform*> offered;  // best first
  bool planned = false;
  List<PlannedDevice> devices;  // of the plan, best first
  List<cl_device_id> hidden;
};

State& state();

// Loads the drivers and layers, once. False for a call that a starting driver or layer makes back into the loader.
bool start();

// All ones while calls may go straight to the driver, else zero. One test of `handle & open_gate` then finds a null
// handle, a loader that has not started, layers, tracing and mended tables.
extern std::atomic<std::uintptr_t> open_gate __asm__("open_gate");
// The table of the outermost layer; null where there is none.
inline constinit std::atomic<const Table*> outermost{nullptr};

}  // namespace cldoctor::loader
