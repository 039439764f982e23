// A C interface to one Verilated model, the same for every module. `model.rs` writes `ports.inc`.

#include "Vtop.h"
#include "Vtop__Syms.h"

#define EXPORT extern "C" __attribute__((visibility("default")))

namespace {

struct Context : VerilatedContext {
  explicit Context(int seed) {
    threads(1);
    // Every register and memory starts with random bits, as at power-on.
    randReset(2);
    randSeed(seed);
    fatalOnError(false);
  }
};

struct Simulation {
  Context context;
  Vtop top;
  explicit Simulation(int seed) : context(seed), top(&context) {}
};

}  // namespace

double sc_time_stamp() { return 0; }

EXPORT Simulation *create(int seed) { return new Simulation(seed); }

EXPORT void destroy(Simulation *simulation) { delete simulation; }

// Returns false once an assertion has failed.
EXPORT bool evaluate(Simulation *simulation) {
  Verilated::threadContextp(&simulation->context);
  simulation->top.eval();
  return !simulation->context.gotError();
}

EXPORT void find_ports(Simulation *simulation, void **addresses) {
#define PORT(name) *addresses++ = &simulation->top.name;
#include "ports.inc"
}

// Every register and memory of every instance lies in this one object.
EXPORT const void *find_state(Simulation *simulation, size_t *length) {
  *length = sizeof(Vtop__Syms);
  return simulation->top.rootp->vlSymsp;
}
