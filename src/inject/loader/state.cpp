#include "inject/loader/state.hpp"

#include <pthread.h>

#include "inject/loader/layers.hpp"
#include "inject/loader/mending.hpp"
#include "inject/loader/plan.hpp"
#include "inject/loader/registered.hpp"

namespace cldoctor::loader {

[[gnu::used]] constinit std::atomic<std::uintptr_t> open_gate{0};

namespace {

constinit Forever<State> the_state;
constinit std::atomic<bool> started{false};
pthread_mutex_t start_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
bool starting = false;

void set_up() {
  if (!follow_plan()) load_registered_drivers();
  const Table* layers = load_layers();
  outermost.store(layers, std::memory_order_release);
  if (!layers && !any_table_mended()) open_gate.store(UINTPTR_MAX, std::memory_order_release);
}

}  // namespace

State& state() { return the_state.value; }

bool start() {
  if (started.load(std::memory_order_acquire)) return true;
  pthread_mutex_lock(&start_lock);
  if (!starting) {
    starting = true;
    set_up();
    started.store(true, std::memory_order_release);
  }
  pthread_mutex_unlock(&start_lock);
  return started.load(std::memory_order_acquire);
}

}  // namespace cldoctor::loader
