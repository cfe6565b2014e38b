// The one piece of C++ round Verilator. It is compiled once for each design: DESIGN_CLASS is the
// class that Verilator wrote, DESIGN_HEADER its header, and DESIGN_NAME the table to define.
#include DESIGN_HEADER
#ifndef VM_COVERAGE
#define VM_COVERAGE 0
#endif
#include <verilated_syms.h>
#if VM_TRACE
#include <verilated_fst_c.h>
#endif
#if VM_COVERAGE
#include <unistd.h>
#include <verilated_cov.h>
#endif

extern "C" {
#include "verilated_design.h"
extern const VerilatedDesign DESIGN_NAME;
}

namespace {

struct Context : VerilatedContext {
  explicit Context(unsigned seed) {
    threads(1);
    // Leaving a random value at reset would count as a toggle.
    randReset(seed && !VM_COVERAGE ? 2 : 0);
    randSeed(static_cast<int>(seed & INT32_MAX));
    traceEverOn(VM_TRACE);
    Verilated::threadContextp(this);
  }
};

struct Instance {
  explicit Instance(unsigned seed) : context(seed), top(&context) {}
  Context context;
  DESIGN_CLASS top;
#if VM_TRACE
  std::unique_ptr<VerilatedFstC> wave;
#endif
};

Instance &instance(Simulation *simulation) { return *reinterpret_cast<Instance *>(simulation); }

Simulation *open_design(unsigned seed) {
  return reinterpret_cast<Simulation *>(new Instance(seed));
}

void close_design(Simulation *simulation) {
  Instance *self = &instance(simulation);
  Verilated::threadContextp(&self->context);
  self->top.final();
#if VM_COVERAGE
  static unsigned closed;
  const std::string path = COVERAGE_DIRECTORY "/" + std::to_string(getpid()) + "-" +
                           self->top.modelName() + std::to_string(closed++) + ".dat";
  self->context.coveragep()->write(path.c_str());
#endif
  delete self;
}

void evaluate(Simulation *simulation) { instance(simulation).top.eval(); }

void check_assertions(Simulation *simulation, bool checked) {
  instance(simulation).context.assertOn(checked);
}

void *find_signal(Simulation *simulation, const char *scope_name, const char *name, size_t *bytes) {
  const std::string path = std::string("TOP.") + scope_name;
  const VerilatedScope *scope = instance(simulation).context.scopeFind(path.c_str());
  const VerilatedVar *signal = scope ? scope->varFind(name) : nullptr;
  if (signal && bytes) *bytes = signal->totalSize();
  return signal ? signal->datap() : nullptr;
}

#if VM_TRACE
bool begin_wave(Simulation *simulation, const char *path) {
  Instance &self = instance(simulation);
  self.wave = std::make_unique<VerilatedFstC>();
  self.top.trace(self.wave.get(), 0);
  self.wave->open(path);
  return self.wave->isOpen();
}

void dump_wave(Simulation *simulation, uint64_t time) { instance(simulation).wave->dump(time); }
#else
constexpr std::nullptr_t begin_wave = nullptr, dump_wave = nullptr;
#endif

} // namespace

const VerilatedDesign DESIGN_NAME = {open_design, close_design, evaluate, check_assertions,
                                     find_signal, begin_wave,   dump_wave};
