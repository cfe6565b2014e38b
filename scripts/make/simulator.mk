# The RTL as a library: Verilator's C++ and the adapter round it.
#   make ASSERT=1     also checks the RTL's assertions, at some cost in speed
#   make UNGATED=1    leaves the clocks running, as on an FPGA, at more
BENCH_SOURCES := sim/rtl/bench.vlt $(RTL_SOURCES) $(patsubst %,sim/rtl/trefoil_%.sv,probe view bench)
BENCH_DIR     := $(BUILD)/obj/verilated
BENCH_LIBRARY := $(BUILD)/obj/libverilated.a
HOST_ARCHIVES += $(BENCH_LIBRARY)

# Other builds, such as that for coverage, set these.
VERILATOR_EXTRA ?=
BENCH_CPPFLAGS  ?=
BENCH_OPTIMISE  ?= -O2
BENCH_RUNTIME   ?= verilated verilated_fst_c verilated_threads verilated_dpi

BENCH_VERILATE := --cc --prefix Vbench --top-module trefoil_bench $(RTL_PARAMETERS:%=-G%) -O3 \
  --x-assign fast --x-initial unique --timescale 1ns/1ps --trace-fst --trace-structs \
  --no-trace-params --output-split 0 $(if $(UNGATED),,-DTREFOIL_GATE_CLOCKS) \
  $(if $(ASSERT),--assert -DTREFOIL_ASSERT) $(VERILATOR_EXTRA)

VERILATOR_INCLUDE = $(shell $(VERILATOR) --getenv VERILATOR_ROOT)/include
BENCH_INCLUDES    = $(addprefix -isystem ,$(BENCH_DIR) $(VERILATOR_INCLUDE) $(VERILATOR_INCLUDE)/vltstd)
BENCH_COMPILE     = $(HOST_CXX) -std=c++17 -w $(BENCH_INCLUDES) $(BENCH_CPPFLAGS)

$(BUILD)/obj/bench.flags: FORCE
	$(call remember,$(subst ',,$(subst \,,$(BENCH_VERILATE))) $(BENCH_CPPFLAGS) $(BENCH_OPTIMISE))

# Only the code that runs in every cycle is worth optimising.
$(BENCH_DIR)/hot.cc $(BENCH_DIR)/cold.cc &: $(BENCH_SOURCES) $(BUILD)/obj/bench.flags
	@$(PROGRESS) "  VERILATE trefoil"
	@rm -rf $(BENCH_DIR) && mkdir -p $(BENCH_DIR)
	@$(VERILATOR) $(BENCH_VERILATE) --Mdir $(BENCH_DIR) $(BENCH_SOURCES)
	@cd $(BENCH_DIR) && for file in *.cpp; do \
	  case $$file in *__Slow* | *__Trace* | *__Syms*) part=cold ;; *) part=hot ;; esac; \
	  echo "#include \"$$file\"" >>$$part.cc; done

$(BENCH_DIR)/%.o: $(BENCH_DIR)/%.cc
	@$(PROGRESS) "  CXX  $<"
	@$(BENCH_COMPILE) $(if $(filter hot,$*),$(BENCH_OPTIMISE),-O0) -c $< -o $@

$(BUILD)/obj/verilator/%.o: $(BUILD)/obj/bench.flags
	@mkdir -p $(@D)
	@$(PROGRESS) "  CXX  $*.cpp"
	@$(BENCH_COMPILE) -O1 -c $(VERILATOR_INCLUDE)/$*.cpp -o $@

$(BENCH_DIR)/adapter.o: sim/rtl/verilated_design.cpp sim/rtl/verilated_design.h $(BENCH_DIR)/hot.cc
	@$(PROGRESS) "  CXX  $<"
	@$(HOST_CXX) $(HOST_CXXFLAGS) $(BENCH_INCLUDES) $(BENCH_CPPFLAGS) -DVM_TRACE=1 \
	  -DDESIGN_CLASS=Vbench -DDESIGN_HEADER='<Vbench.h>' -DDESIGN_NAME=bench_design -c $< -o $@

$(BENCH_LIBRARY): $(BENCH_DIR)/hot.o $(BENCH_DIR)/cold.o $(BENCH_DIR)/adapter.o \
                  $(BENCH_RUNTIME:%=$(BUILD)/obj/verilator/%.o)
	@rm -f $@ && ar rcs $@ $^

LINTS += lint-bench
.PHONY: lint-bench
lint-bench:
	$(VERILATOR) --lint-only -Wall --top-module trefoil_bench $(BENCH_SOURCES)

# Embedded by the assembler, where the compiler does not see them.
$(BUILD)/obj/sim/report/report.o: sim/report/report.css sim/report/report.js
