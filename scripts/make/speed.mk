# The benchmark. Each build of each program leaves its files in $(BENCH)/NAME/VARIANT.*.
#   make bench-kernels KERNELS='fir fft'     just the speed of these kernels, loop by loop
BENCH   := $(BUILD)/bench
KERNELS ?= $(sort $(basename $(notdir $(wildcard sw/bench/kernels/*.c))))

BENCH_REPORT  := $(BENCH)/report
BENCH_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard sw/bench/report/*.c))
HARNESS       := sw/bench/programs/harness.c

$(BENCH_REPORT): $(BENCH_OBJECTS) $(HOST_LIBRARY)
	@mkdir -p $(@D)
	@$(HOST_CC) $(HOST_LDFLAGS) $^ -ljansson -lm -o $@

# A failure leaves no result, which the report shows; the other programs still run.
MEASURE = @echo "  RUN  $(@:$(BENCH)/%.out=%)"; \
          scripts/bench/measure.sh $(TREFOIL) $(@:.out=) $(1) || rm -f $@

KERNEL_SOURCES := sw/bench/kernels/%.c $(HARNESS) $(HARNESS:.c=.h)
KERNEL_NEEDS   := $(KERNEL_SOURCES) $(TREFOIL) $(RUNTIME_FILES)
HARDWARE       := $(RTL_SOURCES) $(wildcard sim/rtl/*) $(MACHINE_STAMP)

$(BENCH)/%/host.out: $(KERNEL_SOURCES)
	@mkdir -p $(@D)
	@$(HOST_CC) -O1 -funsigned-char -Isw/runtime/include $< $(HARNESS) -o $(@D)/host
	@$(@D)/host >$@

$(BENCH)/%/array.out: $(KERNEL_NEEDS)
	$(call MEASURE,$< $(HARNESS))

$(BENCH)/%/no-offload.out: $(KERNEL_NEEDS)
	$(call MEASURE,--no-offload $< $(HARNESS))

# The other compilers' code is timed again only when it or the hardware changes.
$(BENCH)/%/clang.out: $(KERNEL_SOURCES) $(HARDWARE) | $(TREFOIL) $(RUNTIME_FILES)
	@mkdir -p $(@D)
	@$(LLVM_DIR)/bin/clang $(CORE_TARGET) -isystem $(PICOLIBC)/include -O3 -c $< -o $(@D)/clang.o
	$(call MEASURE,--no-offload $(@D)/clang.o $(HARNESS))

$(BENCH)/%/gcc.out: $(KERNEL_SOURCES) $(HARDWARE) | $(TREFOIL) $(RUNTIME_FILES)
	@mkdir -p $(@D)
	@riscv64-unknown-elf-gcc -march=rv32im -mabi=ilp32 -isystem $(PICOLIBC)/include -O3 \
	  -funroll-loops -c $< -o $(@D)/gcc.o
	$(call MEASURE,--no-offload $(@D)/gcc.o $(HARNESS))

# $(call results,NAMES,VARIANTS)
results = $(foreach name,$(1),$(foreach variant,$(2),$(BENCH)/$(name)/$(variant).out))

.PHONY: bench bench-kernels
bench: bench-kernels ## print the benchmark's tables

bench-kernels: $(BENCH_REPORT) $(call results,$(KERNELS),host no-offload clang gcc array)
	@$(BENCH_REPORT) $(BENCH) loops,gaps,speed $(KERNELS)

-include $(BENCH_OBJECTS:.o=.d)
