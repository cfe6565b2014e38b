# The benchmark. Each build of each program leaves its files in $(SPEED)/NAME/VARIANT.*.
#   make bench-kernels KERNELS='fir fft'     just the speed of these kernels, loop by loop
#   make bench-programs                      just the whole programs
SPEED   := $(BUILD)/bench
ALL_KERNELS     := $(sort $(basename $(notdir $(wildcard sw/bench/kernels/*.c))))
LIBRARY_KERNELS := $(filter library_%,$(ALL_KERNELS))
KERNELS         ?= $(filter-out library_%,$(ALL_KERNELS))

SPEED_REPORT  := $(SPEED)/report
SPEED_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard sw/bench/report/*.c))
HARNESS       := sw/bench/programs/harness.c

$(SPEED_REPORT): $(SPEED_OBJECTS) $(HOST_LIBRARY)
	@mkdir -p $(@D)
	@$(HOST_CC) $(HOST_LDFLAGS) $^ -ljansson -lm -o $@

# A failure leaves no result, which the report shows; the other programs still run.
MEASURE = @$(PROGRESS) "  RUN  $(@:$(SPEED)/%.out=%)"; \
          scripts/bench/measure.sh $(TREFOIL) $(@:.out=) $(1) || rm -f $@

HARNESS_FILES := $(HARNESS) $(HARNESS:.c=.h)
HARDWARE      := $(RTL_SOURCES) $(wildcard sim/rtl/*) $(MACHINE_STAMP)

# What each variant gives to `trefoil cc`, and to the program.
OPTIONS_no-offload   := --no-offload
OPTIONS_model        := --no-offload
OPTIONS_single-phase := --single-phase
OPTIONS_one-copy     := --table-copies 1
SHIFTED              := shifted-1 shifted-2 shifted-3

# $(call kernel_rule,FOLDER OF RESULTS,SOURCES,VARIANT)
define kernel_rule
$(SPEED)/$(1)%/$(3).out: $(2) $(HARNESS_FILES) $(TREFOIL) $(RUNTIME_FILES)
	$$(call MEASURE,$(OPTIONS_$(3)) $$< $(HARNESS) -- $(patsubst shifted-%,%,$(filter $(SHIFTED),$(3))))
endef

# The other compilers' code is timed again only when it or the hardware changes.
# $(call suite_rules,FOLDER OF RESULTS,SOURCES)
define suite_rules
$(foreach variant,array no-offload single-phase one-copy $(SHIFTED),\
  $(eval $(call kernel_rule,$(1),$(2),$(variant))))

$(SPEED)/$(1)%/host.out: $(2) $(HARNESS_FILES)
	@mkdir -p $$(@D)
	@$(HOST_CC) -O1 -funsigned-char -Isw/runtime/include $$< $(HARNESS) -o $$(@D)/host
	@$$(@D)/host >$$@

$(SPEED)/$(1)%/clang.out: $(2) $(HARNESS_FILES) $(HARDWARE) | $(TREFOIL) $(RUNTIME_FILES)
	@mkdir -p $$(@D)
	@$(LLVM_DIR)/bin/clang $(CORE_TARGET) -isystem $(PICOLIBC)/include -O3 -c $$< -o $$(@D)/clang.o
	$$(call MEASURE,--no-offload $$(@D)/clang.o $(HARNESS))

$(SPEED)/$(1)%/gcc.out: $(2) $(HARNESS_FILES) $(HARDWARE) | $(TREFOIL) $(RUNTIME_FILES)
	@mkdir -p $$(@D)
	@riscv64-unknown-elf-gcc -march=rv32im -mabi=ilp32 -isystem $(PICOLIBC)/include -O3 \
	  -funroll-loops -c $$< -o $$(@D)/gcc.o
	$$(call MEASURE,--no-offload $$(@D)/gcc.o $(HARNESS))
endef
$(eval $(call suite_rules,,sw/bench/kernels/%.c))

# $(call results,NAMES,VARIANTS)
results = $(foreach name,$(1),$(foreach variant,$(2),$(SPEED)/$(name)/$(variant).out))

# $(call program_rules,NAME,SOURCE AND OPTIONS,ARGUMENTS,VARIANTS)
define program_rules
PROGRAM_RESULTS += $(call results,$(1),host $(4))
$(SPEED)/$(1)/host.out: $(firstword $(2)) $(PICTURE).jpg $(PICTURE).png $(PICTURE).ppm
	@mkdir -p $$(@D) && rm -f $$@
	@$(HOST_CC) -O1 -funsigned-char -ffp-contract=off -Isw/runtime/include -DSTBI_NO_SIMD $(2) -lm \
	  -o $$(@D)/host
	@$$(@D)/host $(3) >>$$@
$(call results,$(1),$(4)): $(SPEED)/$(1)/%.out: $(SPEED)/$(1)/host.out $(TREFOIL) $(RUNTIME_FILES)
	$$(call MEASURE,$$(OPTIONS_$$*) $(2) -- $(3))
endef
program = $(eval $(call program_rules,$(1),$(2),$(3),$(4)))

BOTH   := array no-offload
STB    := -I/usr/include/stb
SOUND  := /usr/share/sounds/freedesktop/stereo/complete.oga
DECODE := sw/bench/programs/decode.c $(STB)
$(call program,jpeg,$(DECODE) -DSTBI_ONLY_JPEG,$(PICTURE).jpg,$(BOTH))
$(call program,png,$(DECODE) -DSTBI_ONLY_PNG,$(PICTURE).png,$(BOTH))
$(call program,all_formats,$(DECODE),$(PICTURE).jpg,$(BOTH))
$(call program,vorbis,sw/bench/programs/vorbis.c $(STB),$(SOUND),$(BOTH))
$(call program,resize,sw/bench/programs/resize.c $(STB),$(PICTURE).ppm,$(BOTH))
$(call program,jpeg_writer,sw/bench/programs/encode.c $(STB),$(PICTURE).ppm,$(BOTH))
$(call program,xxh32,sw/bench/programs/hash.c -I/usr/include,$(PICTURE).png,$(BOTH))
$(call program,sharpen,sw/examples/sharpen.c $(STB),$(PICTURE).jpg /dev/stdout,$(BOTH))
$(call program,two_jobs,sw/examples/two_jobs.c,,$(BOTH) single-phase)
$(call program,first_job,sw/examples/two_jobs.c,100000 0,array)
$(call program,second_job,sw/examples/two_jobs.c,1,array)
$(call program,start_up,sw/bench/programs/start_up.c,,array)
$(call program,busy,sw/bench/programs/busy.c,,array model)

STREAMING := vector_multiply dot_product saxpy fir gamma_table matrix_vector sobel rgb_to_ycbcr
SPEED_RESULTS := $(call results,$(KERNELS),host no-offload clang gcc array)
ALL_RESULTS   := $(SPEED_RESULTS) $(PROGRAM_RESULTS) $(call results,$(STREAMING),$(SHIFTED)) \
                 $(call results,$(KERNELS),single-phase one-copy) \
                 $(call results,$(LIBRARY_KERNELS),host no-offload clang gcc array)
ALL_TABLES    := $(SPEED_REPORT) $(SPEED) speed $(KERNELS) && \
                 $(SPEED_REPORT) $(SPEED) library $(LIBRARY_KERNELS) && \
                 $(SPEED_REPORT) $(SPEED) programs,figures,gaps,loops,ideas $(KERNELS)

.PHONY: bench bench-kernels bench-programs
bench: $(SPEED_REPORT) $(ALL_RESULTS) ## print the benchmark's tables
	@$(ALL_TABLES)

bench-kernels: $(SPEED_REPORT) $(SPEED_RESULTS)
	@$(SPEED_REPORT) $(SPEED) loops,gaps,speed $(KERNELS)

bench-programs: $(SPEED_REPORT) $(filter-out $(SPEED)/busy/%,$(PROGRAM_RESULTS))
	@$(SPEED_REPORT) $(SPEED) programs $(KERNELS)

.PHONY: bench-scaling
bench-scaling: all ## measure how compiling grows with ten times the code
	@scripts/setup.sh test
	@scripts/bench/scaling.sh $(TREFOIL)

# A line for each kernel, with its name and speed-up.
$(SPEED)/speed-ups.txt: $(SPEED_REPORT) $(SPEED_RESULTS)
	@$(SPEED_REPORT) $(SPEED) speed-ups $(KERNELS) >$@

.PHONY: bench-page sweep
bench-page: $(SPEED)/speed-ups.txt $(ALL_RESULTS) ## write the tables and chart of docs/performance.md
	@scripts/setup.sh test gnuplot-nox
	@{ sed '/^## Results/q' docs/performance.md && $(ALL_TABLES) $(PAGE_TABLES); } >$(SPEED)/performance.md
	cp $(SPEED)/performance.md docs/performance.md
	sort -k 2 -g $< | gnuplot -c scripts/bench/kernels.gnuplot docs/speed-ups.svg

SWEEP ?= 2x2 3x3 3x4 4x4 5x5 6x6
sweep: ## plot speed-up against area for SWEEP='2x2 4x4', on the machines listed in HOSTS=FILE
	@scripts/setup.sh test parallel gnuplot-nox rsync
	@scripts/bench/sweep.sh $(if $(HOSTS),--hosts '$(HOSTS)') $(SWEEP)

-include $(SPEED_OBJECTS:.o=.d)
